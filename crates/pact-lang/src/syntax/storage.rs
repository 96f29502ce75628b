use bumpalo_herd::{Herd, Member};

/// The memory that holds the expressions of parsed files, side by side, until it is dropped. Any
/// number of files and threads may share one.
#[derive(Default)]
pub struct Storage(Herd);

impl Storage {
    pub(super) fn for_this_thread(&self) -> Member<'_> {
        self.0.get()
    }
}
