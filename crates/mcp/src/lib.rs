//! Internal to codegraph: the questions it answers, as tools of the Model Context Protocol.
//!
//! A [`Question`] is defined once, and is a command, a tool and a message between processes.
//! [`Projects`] sends it to the process that holds the project's database, or answers it here.
//! [`serve`] offers that to an agent; the command line calls it directly.

mod agent;
mod projects;
mod protocol;
mod question;
mod request;
mod share;

pub use crate::agent::{ServeOptions, serve, serve_without_answers};
pub use crate::projects::Projects;
pub use crate::protocol::tools::ToolList;
pub use crate::question::{Question, cache};
pub use crate::request::{AnswerOptions, Host, Outcome, Reply, Request};
pub use crate::share::{Listener, Sockets};
