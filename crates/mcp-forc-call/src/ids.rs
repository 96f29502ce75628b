//! Hex text for ids and bytes. Errors never repeat the text, which may be a misplaced key.

/// Why a text is not the hex that was asked for.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum HexError {
    #[error("it holds a character that is not a hex digit")]
    NotHex,
    #[error("it has an odd number of hex digits")]
    Odd,
    #[error("it has {0} hex digits, not 64")]
    Length(usize),
}

/// `bytes` as `0x` and lower-case digits.
pub fn to_hex(bytes: impl AsRef<[u8]>) -> String {
    format!("0x{}", hex::encode(bytes))
}

/// Hex digits of any number, with or without `0x`.
pub fn parse_bytes(text: &str) -> Result<Vec<u8>, HexError> {
    hex::decode(digits(text)?).map_err(|_| HexError::Odd)
}

/// Exactly 32 bytes, as any of Fuel's id types.
pub fn parse_id<T: From<[u8; 32]>>(text: &str) -> Result<T, HexError> {
    let digits = digits(text)?;
    let mut id = [0; 32];
    hex::decode_to_slice(digits, &mut id).map_err(|_| HexError::Length(digits.len()))?;
    Ok(id.into())
}

/// What follows `0x` or `0X`.
pub fn after_prefix(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

fn digits(text: &str) -> Result<&str, HexError> {
    let text = text.trim();
    let digits = after_prefix(text).unwrap_or(text);
    let all_hex = digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    all_hex.then_some(digits).ok_or(HexError::NotHex)
}
