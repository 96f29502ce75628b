//! Reads a client's message, for every transport, without ever quoting it: it may hold a key.

use rmcp::{
    ErrorData,
    model::{ClientJsonRpcMessage, ClientRequest, RequestId},
};
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;

/// The longest request that any transport reads.
pub(super) const MOST_REQUEST_BYTES: usize = 16 << 20;

pub(super) fn parse(bytes: &[u8]) -> Result<ClientJsonRpcMessage, ErrorData> {
    if bytes.len() > MOST_REQUEST_BYTES {
        let message = format!("the message is longer than the limit of {MOST_REQUEST_BYTES} bytes");
        return Err(ErrorData::invalid_request(message, None));
    }
    let mut message: ClientJsonRpcMessage = serde_json::from_slice(bytes).map_err(|cause| {
        if cause.is_data() {
            ErrorData::invalid_request(
                "the message is not an MCP request, notification or response",
                None,
            )
        } else {
            ErrorData::parse_error(format!("the message cannot be read as JSON: {cause}"), None)
        }
    })?;
    // A known method with parameters of the wrong shape comes out as a custom one, and rmcp would
    // quote those in its refusal.
    if let ClientJsonRpcMessage::Request(request) = &mut message
        && let ClientRequest::CustomRequest(custom) = &mut request.request
    {
        if let Some(mended) = with_arguments_unquoted(bytes) {
            return parse(&mended);
        }
        custom.params = None;
    }
    Ok(message)
}

/// The message again, if it has an object of arguments written as a JSON string, or `null`.
fn with_arguments_unquoted(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut message: Value = serde_json::from_slice(bytes).ok()?;
    let arguments = message.pointer_mut("/params/arguments")?;
    let text = if arguments.is_null() {
        "{}"
    } else {
        arguments.as_str()?
    };
    *arguments = Value::Object(serde_json::from_str(text).ok()?);
    serde_json::to_vec(&message).ok()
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
