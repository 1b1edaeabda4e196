//! What comes with the binary: its version, completions and man page.

use crate::support::{output, run};

#[test]
fn the_version_is_the_packages() {
    assert_eq!(output(&["--version"], ""), concat!("upsolve ", env!("CARGO_PKG_VERSION"), "\n"));
}

#[test]
fn every_shell_gets_the_options_of_nested_commands() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = output(&["completions", shell], "");
        assert!(["tie-break", "merge", "cars"].iter().all(|word| script.contains(word)), "{shell}");
    }
    assert_eq!(run(&["completions", "csh"], "").code, 2);
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_options_and_choices() {
    crate::support::needs!("bash");
    let script = output(&["completions", "bash"], "");
    let cases =
        [("ti", "timeline"), ("elevator odds --ca", "--cars"), ("convert --to gh", "ghost")];
    for (typed, completed) in cases {
        let call = format!(
            "{script}
            COMP_WORDS=(upsolve {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _upsolve upsolve \"${{COMP_WORDS[COMP_CWORD]}}\" \"${{COMP_WORDS[COMP_CWORD - 1]}}\"
            printf %s \"${{COMPREPLY[*]}}\""
        );
        assert_cmd::Command::new("bash").write_stdin(call).assert().stdout(completed);
    }
}

#[test]
fn the_man_page_has_a_section_for_every_command() {
    let page = output(&["manual"], "").replace("\\-", "-");
    assert_eq!(page.matches("\n.TH ").count(), 1);
    for (command, help) in crate::docs::helps().into_iter().skip(1) {
        let heading = format!("\n.SH \"UPSOLVE {}\"", command.join(" ").to_uppercase());
        let section = page.split_once(&heading).expect(&heading).1.split("\n.SH ").next().unwrap();
        let options = help.split_whitespace().filter(|word| word.starts_with("--"));
        for option in options.map(|word| word.trim_end_matches(|c: char| !c.is_alphabetic())) {
            assert!(section.contains(option), "{command:?} {option}");
        }
        assert!(section.contains("Example"), "{command:?}");
    }
}
