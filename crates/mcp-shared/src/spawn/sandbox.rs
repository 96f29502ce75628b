//! Kernel confinement of a child: Landlock for files and seccomp for sockets.

use std::path::{Path, PathBuf};

use super::{Program, Scratch};

/// What a child may read: one workspace, and the files that it needs in order to run. It writes
/// only its [`Scratch`] folder, opens no socket, and cannot leave its process group.
///
/// It needs Linux 5.13 or later with Landlock enabled. It does not hide whether an outside path
/// exists or its metadata, does not stop changes to a file's mode or times, and limits neither
/// memory nor processor use.
#[derive(Debug, Clone)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct Sandbox {
    workspace: PathBuf,
    runnable: Vec<PathBuf>,
}

#[cfg(not(target_os = "linux"))]
impl Sandbox {
    /// Fails with the reason: this system has no sandbox.
    pub fn new(_: &Program, _workspace: &Path, _granted: &[PathBuf]) -> Result<Self, String> {
        Err("the sandbox needs Linux".into())
    }

    pub(super) fn confine(
        &self,
        _: &mut tokio::process::Command,
        _: &Scratch,
    ) -> Result<(), String> {
        Err("the sandbox needs Linux".into())
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::{error::Error, io};

    use landlock::{
        ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
        RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
    };
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    use super::{Path, PathBuf, Program, Sandbox, Scratch};
    use crate::spawn::runtime_files;

    const NEWEST: ABI = ABI::V6;

    const REFUSED_CALLS: &[i64] = &[
        libc::SYS_socket,
        // It can open sockets without the call above.
        libc::SYS_io_uring_setup,
        libc::SYS_setsid,
        libc::SYS_setpgid,
        // Landlock covers it only since Linux 6.2.
        libc::SYS_truncate,
    ];

    impl Sandbox {
        /// A sandbox for `program`, or the reason why this system has none. `granted` names more
        /// files and folders to read and run, such as what a wrapper script starts.
        pub fn new(
            program: &Program,
            workspace: &Path,
            granted: &[PathBuf],
        ) -> Result<Self, String> {
            ruleset().map_err(|_| "this kernel has no Landlock (Linux 5.13 or later has)")?;
            filter().map_err(|cause| format!("no seccomp filter for this processor: {cause}"))?;
            let programs = granted.iter().map(PathBuf::as_path).chain([program.path()]);
            Ok(Self {
                workspace: workspace.to_owned(),
                runnable: programs.flat_map(runtime_files::of).collect(),
            })
        }

        pub(in crate::spawn) fn confine(
            &self,
            command: &mut tokio::process::Command,
            scratch: &Scratch,
        ) -> Result<(), Box<dyn Error>> {
            let writable = AccessFs::from_all(NEWEST) & !AccessFs::Execute;
            let rules = ruleset()?
                .add_rules(path_beneath_rules(
                    &self.runnable,
                    AccessFs::from_read(NEWEST),
                ))?
                .add_rules(path_beneath_rules(
                    [&self.workspace],
                    AccessFs::ReadFile | AccessFs::ReadDir,
                ))?
                .add_rules(path_beneath_rules([scratch.path()], writable))?;
            let (mut rules, filter) = (Some(rules), filter()?);
            let restrict = move || {
                let restricted = rules
                    .take()
                    .is_some_and(|rules| rules.restrict_self().is_ok())
                    && seccompiler::apply_filter(&filter).is_ok();
                if restricted {
                    Ok(())
                } else {
                    Err(io::Error::last_os_error())
                }
            };
            // SAFETY: all was prepared above; between fork and exec this only makes system calls.
            #[allow(unsafe_code)]
            unsafe {
                command.pre_exec(restrict);
            }
            Ok(())
        }
    }

    /// Requires the first version of Landlock, and uses whatever more the kernel has.
    fn ruleset() -> Result<RulesetCreated, RulesetError> {
        Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_all(ABI::V1))?
            .set_compatibility(CompatLevel::BestEffort)
            .handle_access(AccessFs::from_all(NEWEST))?
            .scope(Scope::from_all(NEWEST))?
            .create()
    }

    fn filter() -> Result<BpfProgram, seccompiler::BackendError> {
        // On x86-64 each call has a second number, for the x32 interface.
        let numbers = REFUSED_CALLS
            .iter()
            .flat_map(|&call| [call, call | 0x4000_0000]);
        SeccompFilter::new(
            numbers.map(|number| (number, Vec::new())).collect(),
            SeccompAction::Allow,
            SeccompAction::Errno(libc::EACCES.cast_unsigned()),
            std::env::consts::ARCH.try_into()?,
        )?
        .try_into()
    }
}
