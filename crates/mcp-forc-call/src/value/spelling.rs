//! The pieces of forc's argument spelling: brackets, commas, quotes and labels.

/// What is inside `text`, if it starts with `open` and ends with `close`.
pub fn inside(text: &str, open: char, close: char) -> Option<&str> {
    text.trim().strip_prefix(open)?.strip_suffix(close)
}

/// The trimmed items of a list, split at the commas outside quotes and brackets.
pub fn items(list: &str) -> Result<Vec<&str>, String> {
    let mut items = Vec::new();
    let mut open = Vec::new();
    let (mut start, mut skip_to) = (0, 0);
    for (at, character) in list.char_indices() {
        match character {
            _ if at < skip_to => {}
            '"' => skip_to = at + quoted_length(&list[at..]).ok_or("a quote is never closed")?,
            '(' => open.push(')'),
            '[' => open.push(']'),
            '{' => open.push('}'),
            ')' | ']' | '}' if open.pop() != Some(character) => {
                return Err(format!("a `{character}` matches no opening bracket"));
            }
            ',' if open.is_empty() => {
                items.push(list[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    if let Some(close) = open.pop() {
        return Err(format!("a `{close}` is missing"));
    }
    if let Some(index) = items.iter().position(|item| item.is_empty()) {
        return Err(format!("item {index} is empty"));
    }
    // Nothing after the last comma is a trailing comma, or an empty list.
    items.extend(Some(list[start..].trim()).filter(|last| !last.is_empty()));
    Ok(items)
}

/// The content of `text`, if all of it is one quoted string. Only `\"` is an escape.
pub fn unquote(text: &str) -> Option<String> {
    let content = text.strip_prefix('"')?.strip_suffix('"')?;
    (quoted_length(text) == Some(text.len())).then(|| content.replace("\\\"", "\""))
}

/// The two sides of `label: value`, where the label may be in quotes. A URL has no label.
pub fn labelled(text: &str) -> Option<(&str, &str)> {
    let (label, value) = text.split_once(':')?;
    let label = inside(label, '"', '"').unwrap_or(label.trim());
    (is_name(label) && !value.starts_with("//")).then_some((label, value.trim()))
}

/// The name and payload in `(Name:value)`, `Name:value`, `Name(value)`, `(Name)` or `Name`.
pub fn variant(text: &str) -> Option<(&str, Option<&str>)> {
    let text = inside(text, '(', ')').unwrap_or(text).trim();
    let end = text.find(['(', ':']).unwrap_or(text.len());
    let (name, rest) = text.split_at(end);
    let payload = match rest {
        "" => None,
        _ => Some(
            rest.strip_prefix(':')
                .or_else(|| inside(rest, '(', ')'))?
                .trim(),
        ),
    };
    is_name(name.trim()).then_some((name.trim(), payload))
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// The length, with both quotes, of the quoted string that `text` starts with.
fn quoted_length(text: &str) -> Option<usize> {
    let mut quotes = text.match_indices('"').skip(1);
    quotes
        .find(|(at, _)| !text[..*at].ends_with('\\'))
        .map(|(at, _)| at + 1)
}
