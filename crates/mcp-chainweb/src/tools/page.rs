//! Pages of long lists.

use mcp_shared::cap;

/// Room for the other fields of a result.
const MOST_OTHER_BYTES: usize = 4096;

/// Shortens a page until it passes the cap whole, so that the next offset skips nothing.
pub fn fit<T: serde::Serialize>(page: &mut Vec<T>) {
    let others = " ".repeat(MOST_OTHER_BYTES);
    while page.len() > 1 && !cap::fits(&(&others, &page)) {
        page.truncate(page.len() * 3 / 4);
    }
}

/// Where the next page starts, if there is one.
pub fn next_offset(offset: u32, count: usize, total: usize) -> Option<usize> {
    Some(offset as usize + count).filter(|&next| next < total)
}
