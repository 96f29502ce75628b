//! One view of a value in either spelling, so that each type is read by one piece of code.

use serde_json::Value;

use super::spelling;

/// A value as the caller wrote it.
#[derive(Clone, Copy)]
pub enum Given<'a> {
    Json(&'a Value),
    /// forc's spelling, where a string may be in quotes.
    Spelt(&'a str),
}

/// The members of a struct.
pub enum Members<'a> {
    Named(Vec<(&'a str, Given<'a>)>),
    Positional(Vec<Given<'a>>),
}

/// An enum's variant by name or index, and its payload.
pub type Variant<'a> = (&'a str, Option<Given<'a>>);

impl<'a> Given<'a> {
    /// A whole argument. As a string it is in forc's spelling.
    pub fn argument(value: &'a Value) -> Self {
        value.as_str().map_or(Self::Json(value), Self::Spelt)
    }

    /// The text, for a type that is not itself a string.
    pub fn text(self) -> Option<&'a str> {
        match self {
            Self::Json(value) => value.as_str().map(str::trim),
            Self::Spelt(text) => Some(text.trim()),
        }
    }

    /// A JSON object that was sent as a string.
    pub fn object_in_text(self) -> Option<Value> {
        serde_json::from_str(self.text().filter(|text| text.starts_with('{'))?).ok()
    }

    /// The only entry of a JSON object.
    pub fn only_entry(self) -> Option<(&'a str, &'a Value)> {
        let Self::Json(Value::Object(object)) = self else {
            return None;
        };
        let (key, value) = object.iter().next().filter(|_| object.len() == 1)?;
        Some((key, value))
    }

    /// The items of a JSON array, or of a text in one of `brackets`.
    pub fn items(self, brackets: &[(char, char)]) -> Result<Vec<Self>, String> {
        if let Self::Json(Value::Array(items)) = self {
            return Ok(items.iter().map(Self::Json).collect());
        }
        let text = self.text().ok_or_else(|| self.wrong_kind())?;
        let list = brackets
            .iter()
            .find_map(|&(open, close)| spelling::inside(text, open, close));
        let list = list.ok_or_else(|| {
            let pairs = brackets
                .iter()
                .map(|(open, close)| format!("{open}…{close}"));
            format!(
                "the text is not in {}",
                pairs.collect::<Vec<_>>().join(" or ")
            )
        })?;
        Ok(spelling::items(list)?
            .into_iter()
            .map(Self::Spelt)
            .collect())
    }

    /// The members of a struct whose fields `is_field` knows.
    pub fn members(self, is_field: impl Fn(&str) -> bool) -> Result<Members<'a>, String> {
        if let Self::Json(Value::Object(object)) = self {
            let named = object
                .iter()
                .map(|(name, value)| (name.as_str(), Self::Json(value)));
            return Ok(Members::Named(named.collect()));
        }
        let items = self.items(&[('{', '}'), ('(', ')')])?;
        let named: Vec<_> = items
            .iter()
            .filter_map(|item| match item {
                Self::Spelt(text) => spelling::labelled(text),
                Self::Json(_) => None,
            })
            .map(|(name, value)| (name, Self::Spelt(value)))
            .collect();
        if named.len() == items.len() {
            Ok(Members::Named(named))
        } else if named.iter().any(|(name, _)| is_field(name)) {
            Err("only some members are named; name all or none".into())
        } else {
            Ok(Members::Positional(items))
        }
    }

    /// The variant that this names.
    pub fn variant(self) -> Option<Variant<'a>> {
        if let Some((name, payload)) = self.only_entry() {
            return Some((name, Some(Self::Json(payload))));
        }
        let (name, payload) = spelling::variant(self.text()?)?;
        Some((name, payload.map(Self::Spelt)))
    }

    /// The variant of an `Option` that this names. Anything else is the payload of `Some`.
    pub fn option_variant(self) -> Option<Variant<'a>> {
        if matches!(self, Self::Json(Value::Null)) || self.text() == Some("null") {
            return Some(("None", None));
        }
        let in_parentheses = self.text().is_some_and(|text| text.starts_with('('));
        self.variant().filter(|(name, payload)| match *name {
            "None" | "Some" => true,
            "0" | "1" => in_parentheses && payload.is_some(),
            _ => false,
        })
    }

    /// Says what kind of value this is, for one of the wrong kind.
    pub fn wrong_kind(self) -> String {
        let kind = match self {
            Self::Json(Value::Null) => "null",
            Self::Json(Value::Bool(_)) => "a boolean",
            Self::Json(Value::Number(_)) => "a number",
            Self::Json(Value::Array(_)) => "an array",
            Self::Json(Value::Object(_)) => "an object",
            Self::Json(Value::String(_)) | Self::Spelt(_) => "other text",
        };
        format!("got {kind}")
    }
}
