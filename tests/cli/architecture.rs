//! The source keeps to what `ARCHITECTURE.md` says of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::support::files_under;

const ARCHITECTURE: &str = include_str!("../../ARCHITECTURE.md");

type ModulePath = Vec<String>;
type Graph = BTreeMap<ModulePath, BTreeSet<ModulePath>>;

/// Each module's code, without its comments. `testing` serves the tests of all.
fn modules() -> BTreeMap<ModulePath, String> {
    let module = |file: std::path::PathBuf| {
        let text = fs::read_to_string(&file).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let path = file.with_extension("");
        let names = path.iter().skip(1).map(|name| name.to_str().unwrap().to_owned());
        (Vec::from_iter(names.filter(|name| name != "mod")), Vec::from_iter(code).join("\n"))
    };
    let is_root = |path: &ModulePath| matches!(&*path[0], "lib" | "main" | "testing");
    files_under("src", "rs").into_iter().map(module).filter(|it| !is_root(&it.0)).collect()
}

/// The paths that the start of the text names: `a::{b, c::d}` gives `a::b` and `a::c::d`.
fn paths(text: &mut &str) -> Vec<ModulePath> {
    *text = text.trim_start();
    let mut found = Vec::new();
    if text.starts_with('{') {
        while !text.starts_with('}') {
            *text = &text[1..];
            found.extend(paths(text));
            *text = &text[text.find([',', '}']).unwrap()..];
        }
        *text = &text[1..];
        return found;
    }
    let (name, rest) =
        text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap());
    *text = rest.strip_prefix("::").unwrap_or(rest);
    found = if rest.starts_with("::") { paths(text) } else { vec![Vec::new()] };
    found.iter_mut().for_each(|path| path.insert(0, name.to_owned()));
    found
}

/// Which module names which of its siblings. A folder stands for all that is in it.
fn imports() -> Graph {
    let (modules, mut graph) = (modules(), Graph::new());
    for (module, code) in &modules {
        for (root, base) in [("crate::", &[][..]), ("super::", &module[..module.len() - 1])] {
            for (at, _) in code.match_indices(root) {
                for path in paths(&mut &code[at + root.len()..]) {
                    let path = [base, &path].concat();
                    let end = 1 + module.iter().zip(&path).take_while(|(a, b)| a == b).count();
                    if let (Some(from), Some(to)) = (module.get(..end), path.get(..end))
                        && modules.contains_key(to)
                    {
                        graph.entry(from.to_vec()).or_default().insert(to.to_vec());
                    }
                }
            }
        }
    }
    graph
}

fn reachable(graph: &Graph, start: &ModulePath) -> BTreeSet<ModulePath> {
    let (mut reached, mut waiting) = (BTreeSet::new(), vec![start]);
    while let Some(module) = waiting.pop() {
        waiting.extend(
            graph.get(module).into_iter().flatten().filter(|&it| reached.insert(it.clone())),
        );
    }
    reached
}

#[test]
fn imports_follow_the_arrows() {
    let mut arrows = Graph::new();
    for line in ARCHITECTURE.lines().filter(|line| line.contains(" -> ")) {
        let chain = Vec::from_iter(line.split(" -> ").map(|name| vec![name.to_owned()]));
        for [from, to] in chain.array_windows() {
            arrows.entry(from.clone()).or_default().insert(to.clone());
        }
    }
    let imports = imports();
    assert!(imports[&vec!["web".to_owned()]].contains(&vec!["service".to_owned()]));
    for module in modules().into_keys().filter(|path| path.len() == 1) {
        assert!(ARCHITECTURE.contains(&format!("| `{}/` |", module[0])), "{module:?} has no row");
        let allowed = reachable(&arrows, &module);
        let against = imports.get(&module).into_iter().flatten().find(|it| !allowed.contains(*it));
        assert_eq!(against, None, "{module:?} imports against the arrows");
    }
}

#[test]
fn no_imports_go_in_a_circle() {
    let imports = imports();
    assert!(imports.keys().any(|path| path.len() > 3), "the inner modules were not read");
    let in_circles = imports.keys().filter(|&it| reachable(&imports, it).contains(it));
    assert_eq!(Vec::from_iter(in_circles.map(|path| path.join("::"))), [""; 0]);
}

#[test]
fn only_the_command_line_names_a_flag() {
    let helps = String::from_iter(crate::docs::helps().into_iter().map(|(_, help)| help));
    let flags_in = |text: &str| {
        let words = text.split(|c: char| !c.is_alphabetic() && c != '-');
        BTreeSet::from_iter(
            words.filter(|it| it.len() > 2 && it.starts_with("--")).map(String::from),
        )
    };
    let flags = flags_in(&helps);
    for (module, code) in modules() {
        let named = flags_in(&code);
        match module.join("::").as_str() {
            "cli::flags" => assert!(named.len() > 10 && named.is_subset(&flags), "{named:?}"),
            _ if module[0] == "cli" => {}
            name => assert_eq!(named.intersection(&flags).next(), None, "{name}"),
        }
    }
}
