//! Reads a client's message, for every transport, without ever quoting it: it may hold a key.

use rmcp::{
    ErrorData,
    model::{ClientJsonRpcMessage, ClientRequest, RequestId},
};
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::{Map, Value};

/// The longest request that any transport reads.
pub(super) const MOST_REQUEST_BYTES: usize = 16 << 20;

pub(super) fn parse(bytes: &[u8]) -> Result<ClientJsonRpcMessage, ErrorData> {
    if bytes.len() > MOST_REQUEST_BYTES {
        let message = format!("the message is longer than the limit of {MOST_REQUEST_BYTES} bytes");
        return Err(ErrorData::invalid_request(message, None));
    }
    let mut json: Value = serde_json::from_slice(bytes).map_err(|cause| {
        ErrorData::parse_error(format!("the message cannot be read as JSON: {cause}"), None)
    })?;
    // rmcp's types copy all of a message for each kind of message that it might be, so the
    // arguments, which can be large, go round them.
    let arguments = (json.pointer_mut("/params/arguments").map(take_arguments)).transpose()?;
    let mut message: ClientJsonRpcMessage =
        serde_json::from_str(&json.to_string()).map_err(|_| {
            let message = "the message is not an MCP request, notification or response";
            ErrorData::invalid_request(message, None)
        })?;
    if let ClientJsonRpcMessage::Request(request) = &mut message {
        match &mut request.request {
            ClientRequest::CallToolRequest(call) => call.params.arguments = arguments,
            ClientRequest::GetPromptRequest(get) => get.params.arguments = arguments,
            // A known method with parameters of the wrong shape comes out as a custom one, and
            // rmcp would quote those in its refusal.
            ClientRequest::CustomRequest(custom) => custom.params = None,
            _ => {}
        }
    }
    Ok(message)
}

/// Leaves `{}` in place of the arguments, which may be an object, one in a JSON string, or `null`.
fn take_arguments(given: &mut Value) -> Result<Map<String, Value>, ErrorData> {
    let arguments = match std::mem::replace(given, Map::new().into()) {
        Value::Object(fields) => Some(fields),
        Value::String(text) => serde_json::from_str(&text).ok(),
        Value::Null => Some(Map::new()),
        _ => None,
    };
    arguments.ok_or_else(|| ErrorData::invalid_params("`arguments` must be a JSON object", None))
}

/// The id of a message that is broken or cut short somewhere else.
pub(super) fn find_id(line: &[u8]) -> Option<RequestId> {
    struct Finder<'a>(&'a mut Option<RequestId>);

    impl<'de> Visitor<'de> for Finder<'_> {
        type Value = ();

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
            while let Some(name) = fields.next_key::<String>()? {
                if name == "id" {
                    *self.0 = fields.next_value()?;
                    break;
                }
                fields.next_value::<IgnoredAny>()?;
            }
            Ok(())
        }
    }

    let mut id = None;
    let _ = serde_json::Deserializer::from_slice(line).deserialize_map(Finder(&mut id));
    id
}
