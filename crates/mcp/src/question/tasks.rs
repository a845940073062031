//! The arguments of the questions about a whole project or a whole change.

use ide::{Error, RoutesOptions};
use serde::{Deserialize, Serialize};

use super::Context;
use crate::Reply;

#[derive(clap::Args, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Routes {
    /// Only the routes of this URL, or with this text in their pattern, handler or path
    filter: Option<String>,
}

impl Routes {
    pub(super) fn answer(&self, context: &Context<'_>) -> Result<Reply, Error> {
        let mut options = RoutesOptions::default();
        options.filter.clone_from(&self.filter);
        Ok(context.reply(&context.snapshot.routes(&options)?))
    }
}
