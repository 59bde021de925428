//! The shell line that runs the hook, and never fails.
//!
//! Some clients stop a prompt or a call when a hook is missing or crashes, and on Windows they run
//! it with PowerShell. So the line has a half for each shell. To `sh`, `` `# <#` `` is an empty
//! command and `#>` starts a comment. To PowerShell, all between `<#` and `#>` is one.

use std::path::Path;

use memkit_agent::Agent;

pub(crate) const PROGRAM: &str = "memkit-recall";
const OPENING: &str = "echo `# <#` >/dev/null; command -v ";
const POWERSHELL: &str = "; exit 0 #> | Out-Null; try { & '";
const CLOSING: &str = " } catch {}; exit 0";
/// What release 0.1 wrote. It needs `sh`.
const EARLIER: &str = "command -v memkit-recall >/dev/null 2>&1 && memkit-recall || true";

/// `program` is a whole path, or a name to be found on the `PATH`.
pub(super) fn for_agent(agent: &dyn Agent, program: &Path) -> String {
    // Other agents run the default one's hooks too, and are told by their payloads.
    let is_default = agent.id() == memkit_agent::DEFAULT.id();
    let option = if is_default { String::new() } else { format!(" --agent {}", agent.id()) };
    let program = program.to_string_lossy();
    let for_sh = shlex::try_quote(&program).unwrap_or_default();
    let for_powershell = program.replace('\'', "''");
    format!(
        "{OPENING}{for_sh} >/dev/null 2>&1 && {for_sh}{option}\
        {POWERSHELL}{for_powershell}'{option}{CLOSING}"
    )
}

/// The program of a line that we wrote.
pub(crate) fn program_in(line: &str) -> Option<String> {
    if line == EARLIER {
        return Some(PROGRAM.to_owned());
    }
    let (_, call) = line.strip_prefix(OPENING)?.strip_suffix(CLOSING)?.split_once(POWERSHELL)?;
    Some(call.rsplit_once('\'')?.0.replace("''", "'"))
}
