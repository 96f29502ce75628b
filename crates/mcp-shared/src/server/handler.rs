//! Presents a pipeline to rmcp.

use std::sync::Arc;

use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, CustomRequest,
        CustomResult, ErrorCode, GetPromptRequestParams, GetPromptResponse, GetPromptResult,
        Implementation, ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult,
        ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, PromptMessage,
        ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ResourceContents,
        Role, ServerCapabilities, ServerConfig,
    },
    service::RequestContext,
};
use serde_json::Value;
use tokio::sync::mpsc;

use super::{
    Call, Resource,
    call::Progress,
    outlet::{self, Reply},
    pipeline::Pipeline,
};

type Context = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;

pub(super) struct Handler<S>(pub(super) Arc<Pipeline<S>>);

impl<S: Send + Sync + 'static> ServerHandler for Handler<S> {
    fn get_info(&self) -> ServerConfig {
        let server = &self.0.server;
        let mut capabilities = ServerCapabilities::builder().enable_tools().build();
        capabilities.resources = (!server.resources.is_empty()).then(Default::default);
        capabilities.prompts = (!server.prompts.is_empty()).then(Default::default);
        let mut info = ServerConfig::new(capabilities)
            .with_server_info(Implementation::new(server.name, server.version));
        info.instructions = server.instructions.map(str::to_owned);
        info
    }

    async fn list_tools(&self, _: Page, _: Context) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            self.0
                .server
                .tools
                .iter()
                .map(|tool| tool.definition.clone())
                .collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default().into();
        Ok(tool_result(
            self.call_with_progress(&request.name, arguments, context)
                .await,
        )
        .into())
    }

    async fn list_resources(&self, _: Page, _: Context) -> Result<ListResourcesResult, ErrorData> {
        let plain = self
            .0
            .server
            .resources
            .iter()
            .filter(|resource| resource.as_template().is_none());
        Ok(ListResourcesResult::with_all_items(
            plain.map(|resource| resource.definition.clone()).collect(),
        ))
    }

    async fn list_resource_templates(
        &self,
        _: Page,
        _: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::with_all_items(
            self.0
                .server
                .resources
                .iter()
                .filter_map(Resource::as_template)
                .collect(),
        ))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let (reply, mime_type) = self.0.read_resource(&request.uri);
        let contents = ResourceContents::text(text_or_error(reply)?, outlet::message(&request.uri));
        Ok(
            ReadResourceResult::new(vec![contents.with_mime_type(mime_type.unwrap_or_default())])
                .into(),
        )
    }

    async fn list_prompts(&self, _: Page, _: Context) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(
            self.0
                .server
                .prompts
                .iter()
                .map(|prompt| prompt.definition.clone())
                .collect(),
        ))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        let text = text_or_error(
            self.0
                .get_prompt(&request.name, request.arguments.unwrap_or_default()),
        )?;
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]).into())
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        _: Context,
    ) -> Result<CustomResult, ErrorData> {
        let message = outlet::message(&format!("there is no method {:?}", request.method));
        Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, message, None))
    }
}

impl<S: Send + Sync + 'static> Handler<S> {
    async fn call_with_progress(&self, name: &str, arguments: Value, context: Context) -> Reply {
        let mut call = Call {
            cancellation: context.ct.child_token(),
            ..Call::default()
        };
        let Some(token) = context.meta.get_progress_token() else {
            return self.0.call_tool(name, arguments, call).await;
        };
        let (sender, mut notes) = mpsc::unbounded_channel();
        call.progress = Some(sender);
        let notify = async |Progress {
                                done,
                                total,
                                message,
                            }| {
            let note = ProgressNotificationParam::new(token.clone(), done as f64);
            let _ = context
                .peer
                .notify_progress(note.with_total(total as f64).with_message(message))
                .await;
        };
        let mut running = std::pin::pin!(self.0.call_tool(name, arguments, call));
        let reply = loop {
            tokio::select! {
                reply = &mut running => break reply,
                Some(note) = notes.recv() => notify(note).await,
            }
        };
        while let Ok(note) = notes.try_recv() {
            notify(note).await;
        }
        reply
    }
}

fn tool_result(reply: Reply) -> CallToolResult {
    let build = if reply.is_error() {
        CallToolResult::error
    } else {
        CallToolResult::success
    };
    let mut result = build(vec![ContentBlock::text(reply.text)]);
    result.structured_content = reply.structured;
    result
}

/// Resources and prompts have no `isError`, so their failures are errors of the protocol.
fn text_or_error(reply: Reply) -> Result<String, ErrorData> {
    if !reply.is_error() {
        return Ok(reply.text);
    }
    let failure: Value = serde_json::from_str(&reply.text).unwrap_or_default();
    let message = failure
        .get("message")
        .and_then(Value::as_str)
        .unwrap_or_default()
        .to_owned();
    Err(ErrorData::invalid_params(message, Some(failure)))
}
