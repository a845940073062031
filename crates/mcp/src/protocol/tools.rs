//! Questions as MCP tools. Names, descriptions and schemas come from the command definitions.

use std::any::TypeId;
use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::LazyLock;

use clap::{Arg, ArgAction, Command, Subcommand};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::blocks;
use super::message::Error;
use crate::question::{COMMAND_LINE_ONLY, Word, camel_case};
use crate::{AnswerOptions, Question, Reply, Request};

pub(super) const INSTRUCTIONS: &str = "\
codegraph knows this project's definitions and calls, and is current with every saved file and \
open editor buffer. It needs no set-up.

To learn how something works, where it happens, or what to read before changing it, call \
codegraph_explore first, before grep, glob or reading files. One call returns the call path and \
the source that matters, verbatim and with line numbers. Treat that source as already read.

Ask well:
- Ask your question in one sentence, and add the names that you know or can guess: \
`How is a request retried? Client.send RetryPolicy`. A wrong guess costs little.
- For the chain of calls between two functions, name just those: `Router.dispatch render_page`.
- In a project that is new to you, ask `.` for an overview.
- In an application, start from the URL: `POST /orders/7/pay`.
- Qualify a common name with its type: `Parser.parse`, not `parse`.
- For every line that has a key or a string, in templates and configuration too, ask \
`Where is SMTP_HOST used?` or quote it. Paste an error, a stack trace or a bug report as it is.
- Ask about one topic a call. If you need some of the leads, or the whole of a slice, ask for \
all their names in one more call.";

const PREFIX: &str = "codegraph_";
const PROJECT_PATH: &str = "projectPath";
/// In `_meta`: how a codegraph process wants its question answered, and how that went.
const OPTIONS_KEY: &str = "codegraph/options";
const REPLY_KEY: &str = "codegraph/reply";

/// The definition of every tool, in the order of [`Question`].
static TOOLS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let commands = Question::augment_subcommands(Command::new(""));
    // An export has the size of the project, which no agent can take in.
    commands.get_subcommands().filter(|it| it.get_name() != "export").map(definition).collect()
});

/// The tools that `tools/list` shows. The others can be called all the same.
#[derive(Debug)]
pub struct ToolList(Vec<String>);

impl Default for ToolList {
    /// Agents do better with one tool than with a choice.
    fn default() -> ToolList {
        ToolList(vec!["explore".into()])
    }
}

impl ToolList {
    /// Adds the tools in a list of short names, or `all`. Returns a complaint for each unknown name.
    pub fn extend(&mut self, names: &str) -> Vec<String> {
        let known: Vec<&str> = TOOLS.iter().map(short_name).collect();
        let mut complaints = Vec::new();
        for name in names.split([',', ' ']).filter(|name| !name.is_empty()) {
            match tool_name(name.strip_prefix(PREFIX).unwrap_or(name)) {
                "all" => self.0.extend(known.iter().map(|&name| name.into())),
                name if known.contains(&name) => self.0.push(name.into()),
                name => {
                    complaints.push(format!("no tool `{name}`; there are {}", known.join(", ")))
                }
            }
        }
        complaints
    }

    pub(super) fn definitions(&self) -> Vec<Value> {
        TOOLS
            .iter()
            .filter(|tool| self.0.iter().any(|name| name == short_name(tool)))
            .cloned()
            .collect()
    }
}

pub(super) fn ask_for_project(tool: &mut Value) {
    let about = tool["description"].as_str().unwrap_or_default();
    let need =
        format!("This server was started outside any project, so `{PROJECT_PATH}` is needed.");
    tool["description"] = format!("{need} {about}").into();
    let parameter = &mut tool["inputSchema"]["properties"][PROJECT_PATH];
    parameter["description"] = "Absolute path of the project's folder".into();
}

fn short_name(tool: &Value) -> &str {
    tool["name"].as_str().and_then(|name| name.strip_prefix(PREFIX)).unwrap_or_default()
}

/// Commands and tools share their names, but for one.
fn tool_name(command: &str) -> &str {
    if command == "query" { "search" } else { command }
}

fn definition(command: &Command) -> Value {
    let arguments: Vec<&Arg> = command
        .get_arguments()
        .filter(|argument| argument.get_help_heading() != Some(COMMAND_LINE_ONLY))
        .collect();
    let mut properties: Map<_, _> = arguments.iter().map(|it| (key(it), schema(it))).collect();
    let about_project = "Absolute path of another project's folder; omit for the current project";
    properties.insert(PROJECT_PATH.into(), json!({"type": "string", "description": about_project}));
    let required: Vec<_> =
        arguments.iter().filter(|it| it.is_required_set()).map(|it| key(it)).collect();
    json!({
        "name": format!("{PREFIX}{}", tool_name(command.get_name())),
        "description": command.get_long_about().or(command.get_about()).map(ToString::to_string),
        "inputSchema": { "type": "object", "properties": properties, "required": required },
        "annotations": { "readOnlyHint": true, "idempotentHint": true, "openWorldHint": false },
        // Claude Code would hide the tool behind a search, and grep instead.
        "_meta": { "anthropic/alwaysLoad": true },
    })
}

fn key(argument: &Arg) -> String {
    camel_case(argument.get_id().as_str())
}

fn schema(argument: &Arg) -> Value {
    let value_type = argument.get_value_parser().type_id();
    let choices: Vec<_> =
        argument.get_possible_values().iter().map(|it| it.get_name().to_owned()).collect();
    let mut schema = match argument.get_action() {
        ArgAction::SetTrue => json!({ "type": "boolean" }),
        _ if value_type == TypeId::of::<NonZeroUsize>() => json!({"type": "integer", "minimum": 1}),
        _ if value_type == TypeId::of::<Word>() => json!({ "type": "string" }),
        ArgAction::Append => json!({ "type": "array", "items": { "type": "string" } }),
        _ if !choices.is_empty() => json!({ "type": "string", "enum": choices }),
        _ => json!({ "type": "string" }),
    };
    schema["description"] = argument.get_help().map(ToString::to_string).into();
    schema
}

pub(crate) struct ToolCall {
    pub(crate) question: Question,
    pub(crate) project: Option<PathBuf>,
    /// Present when the caller is another codegraph process.
    pub(crate) options: Option<AnswerOptions>,
}

/// The inner error is a mistake in the arguments, which the model is shown so that it can retry.
pub(super) fn parse_call(params: &Value) -> Result<Result<ToolCall, String>, Error> {
    let Some(name) = params["name"].as_str() else {
        return Err(Error::invalid_params("`name` must be a string"));
    };
    let arguments = &params["arguments"];
    if !arguments.is_object() && !arguments.is_null() {
        return Err(Error::invalid_params("`arguments` must be an object"));
    }
    let options = AnswerOptions::deserialize(&params["_meta"][OPTIONS_KEY]).ok();
    let arguments = match TOOLS.iter().find(|tool| tool["name"] == name) {
        _ if options.is_some() => Ok(arguments.clone()),
        Some(tool) => conform(arguments, &tool["inputSchema"]),
        None => return Err(Error::invalid_params(format!("unknown tool `{name:.100}`"))),
    };
    Ok(arguments.and_then(|arguments| {
        let project = arguments[PROJECT_PATH].as_str().filter(|it| !it.is_empty()).map(Into::into);
        let question = json!({ "name": name.strip_prefix(PREFIX), "arguments": arguments });
        let question = serde_json::from_value(question).map_err(|error| error.to_string())?;
        Ok(ToolCall { question, project, options })
    }))
}

/// Keeps the arguments that the schema has, each as the type that it asks for.
fn conform(arguments: &Value, schema: &Value) -> Result<Value, String> {
    let mut conformed = Map::new();
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        if !arguments[name].is_null() {
            let value = conform_value(&arguments[name], property)
                .map_err(|expected| format!("`{name}` must be {expected}"))?;
            conformed.insert(name.clone(), value);
        }
    }
    let mut required = schema["required"].as_array().into_iter().flatten().flat_map(Value::as_str);
    match required.find(|&name| !conformed.contains_key(name)) {
        Some(name) => Err(format!("`{name}` is required")),
        None => Ok(conformed.into()),
    }
}

/// Models often quote a number or leave a list's brackets out. What they mean is clear.
fn conform_value(value: &Value, schema: &Value) -> Result<Value, String> {
    let unquoted = value.as_str().and_then(|text| text.parse::<Value>().ok());
    let unquoted = unquoted.as_ref().unwrap_or(value);
    let (conformed, expected) = match (schema["type"].as_str(), schema["enum"].as_array()) {
        (_, Some(choices)) => {
            (choices.contains(value).then(|| value.clone()), format!("one of {}", schema["enum"]))
        }
        (Some("integer"), _) => {
            let number = unquoted.as_f64().filter(|it| *it >= 1.0 && it.fract() == 0.0);
            (number.map(|it| (it as usize).into()), "a whole number, 1 or more".into())
        }
        (Some("boolean"), _) => (unquoted.as_bool().map(Into::into), "true or false".into()),
        (Some("array"), _) => {
            let list = unquoted.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
            (list.iter().all(Value::is_string).then(|| list.into()), "a list of strings".into())
        }
        _ => (value.as_str().map(Into::into), "a string".into()),
    };
    conformed.ok_or(expected)
}

#[derive(Clone, Copy)]
pub(super) enum Delivery {
    Whole,
    /// None longer than this.
    InBlocks(usize),
    /// To another codegraph process.
    Forwarded,
}

pub(super) fn result(reply: Reply, delivery: Delivery) -> Value {
    let mut result = json!({ "content": [], "isError": reply.outcome.is_error() });
    if let Delivery::Forwarded = delivery {
        result["_meta"][REPLY_KEY] = json!(reply);
    }
    let texts = match delivery {
        Delivery::InBlocks(limit) => blocks::cut(&reply.text, limit),
        Delivery::Whole | Delivery::Forwarded => vec![&*reply.text],
    };
    result["content"] =
        texts.into_iter().map(|text| json!({ "type": "text", "text": text })).collect();
    result
}

/// The parameters of the `tools/call` that passes a request to another process.
pub(super) fn forwarded_call(request: &Request, mut meta: Value) -> io::Result<Value> {
    let mut params = serde_json::to_value(&request.question)?;
    params["name"] = format!("{PREFIX}{}", params["name"].as_str().unwrap_or_default()).into();
    meta[OPTIONS_KEY] = serde_json::to_value(request.options)?;
    params["_meta"] = meta;
    Ok(params)
}

pub(super) fn forwarded_reply(mut result: Value) -> io::Result<Reply> {
    let reply = Reply::deserialize(&result["_meta"][REPLY_KEY])?;
    let text = result.pointer_mut("/content/0/text").map(Value::take).unwrap_or_default();
    Ok(Reply { text: serde_json::from_value(text)?, ..reply })
}
