//! A document that a client can read.

use rmcp::model;

type Read = dyn Fn(&str) -> Option<String> + Send + Sync;

/// A text with a URI, or a family of texts with a URI template.
pub struct Resource {
    pub(super) definition: model::Resource,
    /// Takes the value of the template's variable, which is empty for a plain URI.
    read: Box<Read>,
}

impl Resource {
    /// One document, whose `text` is made when it is read.
    pub fn new(
        uri: &str,
        name: &str,
        description: &str,
        mime_type: &str,
        text: impl Fn() -> String + Send + Sync + 'static,
    ) -> Self {
        Self::template(uri, name, description, mime_type, move |_| Some(text()))
    }

    /// The documents of a `template` that ends in one variable, such as `notes://{id}`. `text`
    /// gets the variable's value, and returns `None` when there is no such document.
    pub fn template(
        template: &str,
        name: &str,
        description: &str,
        mime_type: &str,
        text: impl Fn(&str) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        let definition = model::Resource::new(template, name)
            .with_description(description)
            .with_mime_type(mime_type);
        Self {
            definition,
            read: Box::new(text),
        }
    }

    /// The definition as a template, if it is one.
    pub(super) fn as_template(&self) -> Option<model::ResourceTemplate> {
        let model::Resource {
            uri,
            name,
            description,
            mime_type,
            ..
        } = self.definition.clone();
        uri.contains('{').then(|| {
            let mut template = model::ResourceTemplate::new(uri, name);
            (template.description, template.mime_type) = (description, mime_type);
            template
        })
    }

    pub(super) fn read(&self, uri: &str) -> Option<String> {
        let variable = match self.definition.uri.split_once('{') {
            Some((start, _)) => uri.strip_prefix(start)?,
            None => (uri == self.definition.uri).then_some("")?,
        };
        (self.read)(variable)
    }
}
