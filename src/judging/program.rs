//! Turns sources into a program that can be run.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use super::fault::fault;
use super::languages::{Language, Languages};
use super::precompiled;
use super::sandbox::{self, End, Job, Limits, MIB, Watch};
use super::scratch::{self, Scratch};
use super::slots::Slot;
use crate::base::InputError;
use crate::base::text::{decode, start_of};

/// The most of a compiler's messages that is kept.
const MESSAGE_BYTES: usize = 16 << 10;

/// For what upsolve compiles of its own.
const PATIENT: Limits = Limits::of_a_tool(Duration::from_secs(120), 2048 * MIB);

/// The files of a program, by their paths within it.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub files: BTreeMap<String, Vec<u8>>,
    /// Its language's id and its entry point, where the files are not to decide.
    pub language: Option<String>,
    pub entry: Option<String>,
}

impl Sources {
    /// One file in UTF-8, under a name that is no option or path, and that Java accepts for its class.
    pub fn single(name: &str, source: &[u8]) -> Self {
        let source = decode(source).into_owned();
        let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
        let (given, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let plain =
            |text: &str| text.replace(|c: char| !c.is_ascii_alphanumeric() && c != '+', "_");
        let stem = public_class(&source).filter(|_| extension.eq_ignore_ascii_case("java"));
        let stem = stem.unwrap_or_else(|| format!("{:_<1.60}", plain(given)));
        let extension =
            if extension == "C" { "C".to_owned() } else { plain(extension).to_lowercase() };
        Self { files: [(format!("{stem}.{extension}"), source.into())].into(), ..Self::default() }
    }

    pub fn write_to(&self, folder: &Path) -> io::Result<()> {
        self.files.iter().try_for_each(|(name, bytes)| {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, bytes)
        })
    }

    pub fn language<'a>(&self, languages: &'a Languages) -> Result<&'a Language, InputError> {
        if let Some(id) = &self.language {
            return languages.get(id).ok_or_else(|| languages.unknown(id));
        }
        let known = self
            .files
            .iter()
            .filter_map(|(name, bytes)| Some((languages.of_file(name)?, name, bytes)));
        // Sources in C may come with those in C++.
        let (language, name, bytes) = known.max_by_key(|it| it.0.id == "cpp").ok_or_else(|| {
            languages.unknown(self.files.keys().next().map_or("an empty folder", |name| name))
        })?;
        let first_line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
        if first_line.starts_with(b"#!") && String::from_utf8_lossy(first_line).contains("python2")
        {
            return Err(InputError::new(
                format_args!("{name} is in Python 2"),
                "write it in Python 3",
            ));
        }
        Ok(language)
    }
}

/// The name of the public type at the top level of a Java source.
fn public_class(source: &str) -> Option<String> {
    let (mut rest, mut outside, mut depth) = (source, String::new(), 0);
    while let Some(next) = rest.chars().next() {
        let skipped = [("//", "\n"), ("/*", "*/"), ("\"", "\""), ("'", "'")]
            .into_iter()
            .find(|it| rest.starts_with(it.0));
        depth += i32::from(next == '{') - i32::from(next == '}');
        outside.push(if depth == 0 && (next.is_ascii_alphanumeric() || next == '_') {
            next
        } else {
            ' '
        });
        rest = &rest[skipped.map_or(next.len_utf8(), |it| it.0.len())..];
        if let Some((start, end)) = skipped {
            let mut is_escaped = false;
            let mut ends = |&(at, letter): &(usize, char)| {
                let is_end = !is_escaped && rest[at..].starts_with(end);
                is_escaped = !is_escaped && letter == '\\' && start == end;
                is_end
            };
            rest =
                rest.char_indices().find(&mut ends).map_or("", |(at, _)| &rest[at + end.len()..]);
        }
    }
    let mut words = outside.split_whitespace().skip_while(|&word| word != "public");
    words.find(|word| ["class", "interface", "enum", "record"].contains(word))?;
    words.next().filter(|name| name.len() <= 200).map(str::to_owned)
}

/// A program that is ready to run.
pub struct Built {
    _folder: Scratch,
    command: Vec<OsString>,
    /// Its own folder and its toolchain.
    pub reads: Vec<PathBuf>,
    /// Its files that are not source, which it may expect in its working directory.
    pub companions: Sources,
    /// Bytes, with what its runtime takes.
    pub memory: u64,
}

impl Built {
    pub fn command(&self, arguments: impl IntoIterator<Item: Into<OsString>>) -> Vec<OsString> {
        self.command.iter().cloned().chain(arguments.into_iter().map(Into::into)).collect()
    }
}

/// What the compiler said, and the program unless that was an error.
pub type Compiled = (String, Option<Built>);

pub fn is_main(file: &str) -> bool {
    ["__main__.", "main.", "Main."].iter().any(|it| file.starts_with(it))
}

/// `memory` is the limit under which it will run.
pub fn build(
    sources: &Sources,
    languages: &Languages,
    limits: Limits,
    memory: u64,
) -> Result<Compiled, InputError> {
    sandbox::check()?;
    let language = sources.language(languages)?;
    let (folder, mut reads) = (Scratch::new().map_err(fault)?, languages.folders(language)?);
    sources.write_to(folder.path()).map_err(fault)?;
    let (own, others): (BTreeMap<_, _>, _) =
        sources.files.clone().into_iter().partition(|(name, _)| {
            languages
                .of_file(name)
                .is_some_and(|it| it.id == language.id || it.id == "c" && language.id == "cpp")
        });

    let main = sources.entry.as_ref().or(own.keys().find(|it| is_main(it))).or(own.keys().next());
    let (files, main) = (Vec::from_iter(own.keys().cloned()), [main.cloned().unwrap_or_default()]);

    let attempt = |headers: Option<&Path>| {
        let mut command =
            language.command(&language.compile, &[("{files}", &files), ("{main}", &main)]);
        command.extend(headers.into_iter().flat_map(|it| ["-I".into(), it.into()]));
        compile(
            command,
            folder.path(),
            reads.iter().cloned().chain(headers.map(Path::to_owned)).collect(),
            limits,
        )
        .map_err(fault)
    };
    let headers = own
        .values()
        .all(|it| precompiled::suits(it))
        .then(|| headers(language, languages))
        .flatten();
    // No compile error may be due to the precompiled header.
    let (mut said, has_compiled) = match attempt(headers)? {
        (_, false) if headers.is_some() => attempt(None)?,
        outcome => outcome,
    };
    let class = main_class(folder.path(), &main[0]);
    let lacks_class = has_compiled && language.run.contains("{class}") && class.is_none();
    if lacks_class {
        said += "No class has a main method.\n";
    }
    let values = [
        folder.path().display().to_string(),
        (memory / MIB).to_string(),
        class.unwrap_or_default(),
    ]
    .map(|it| [it]);
    let values = [
        ("{folder}", &values[0][..]),
        ("{memory}", &values[1]),
        ("{class}", &values[2]),
        ("{main}", &main),
    ];
    reads.push(folder.path().to_owned());
    let built = Built {
        command: language.command(&language.run, &values),
        _folder: folder,
        reads,
        companions: Sources { files: others, ..Sources::default() },
        memory: memory + language.spare_memory * MIB,
    };
    Ok((said, (has_compiled && !lacks_class).then_some(built)))
}

/// A validator may come with a script that builds it, or one that runs it.
pub fn build_by_scripts(
    sources: &Sources,
    languages: &Languages,
    limits: Limits,
    memory: u64,
) -> Result<Compiled, InputError> {
    sandbox::check()?;
    let folder = Scratch::new().map_err(fault)?;
    sources.write_to(folder.path()).and_then(|()| make_runnable(folder.path())).map_err(fault)?;
    let mut reads =
        Vec::from_iter(languages.installed().flat_map(|it| languages.folders(it)).flatten());
    let command = ["sh", "-c", "if [ -e build ]; then ./build || exit; fi; ls run >/dev/null"]
        .map(OsString::from);
    let (said, is_built) =
        compile(command.into(), folder.path(), reads.clone(), limits).map_err(fault)?;
    reads.push(folder.path().to_owned());
    // The shell also runs a script that names no interpreter.
    let command =
        vec!["sh".into(), "-c".into(), r#""$0" "$@""#.into(), folder.path().join("run").into()];
    Ok((
        said,
        is_built.then(|| Built {
            _folder: folder,
            command,
            reads,
            companions: Sources::default(),
            memory,
        }),
    ))
}

/// A team is not to be charged for a toolchain that cannot build and run a program that does nothing.
pub fn check_toolchain(language: &Language, languages: &Languages) -> Result<(), InputError> {
    let try_it = || {
        let name = format!("sample.{}", language.extensions.first().map_or("", |it| it));
        let sample = Sources::single(&name, language.sample.as_bytes());
        let (said, works) = match build(&sample, languages, PATIENT, 256 * MIB)? {
            (said, None) => (said, false),
            (_, Some(built)) => {
                let folder = Scratch::new().map_err(fault)?;
                compile(built.command, folder.path(), built.reads, PATIENT).map_err(fault)?
            }
        };
        let cause = format_args!("{} does not work in the sandbox: {}", language.name, said.trim());
        works.then_some(()).ok_or_else(|| {
            InputError::new(
                cause,
                "install it as the system does, or change its row in the table of languages",
            )
        })
    };
    language.health.get_or(try_it).copied()
}

/// The folder with the language's precompiled header, which is made the first time. Without it, compiling is only slower.
pub fn headers<'a>(language: &'a Language, languages: &Languages) -> Option<&'a Path> {
    let make = |text: &str, compiled: &Path| {
        let (folder, reads) =
            (Scratch::new()?, languages.folders(language).map_err(io::Error::other)?);
        fs::write(folder.path().join("all.h"), text)?;
        let files = ["-x", "c++-header", "all.h"].map(str::to_owned);
        // Without -c, an option for the linker would make it link.
        let command = language.command(
            &format!("{} -c -o all.gch", language.compile.replace("-o main", "")),
            &[("{files}", &files)],
        );
        let (said, has_compiled) = compile(command, folder.path(), reads, PATIENT)?;
        has_compiled.then_some(()).ok_or_else(|| io::Error::other(said))?;
        fs::copy(folder.path().join("all.gch"), compiled).map(drop)
    };
    let make = || (language.id == "cpp").then(|| precompiled::folder(language, make).ok())?;
    language.precompiled.get_or_init(make).as_deref()
}

/// What a command said, and whether it succeeded.
fn compile(
    command: Vec<OsString>,
    folder: &Path,
    reads: Vec<PathBuf>,
    limits: Limits,
) -> io::Result<(String, bool)> {
    let (watch, mut said, _slot) = (Watch::default(), sandbox::memory_file(None)?, Slot::take());
    let job = Job { command, folder, reads, limits, ..Job::new(&watch) };
    let end =
        sandbox::run(&job, [sandbox::memory_file(None)?, said.try_clone()?, said.try_clone()?])?
            .end;
    io::Seek::rewind(&mut said)?;
    let mut said = start_of(said, MESSAGE_BYTES);
    match end {
        End::Exit(0) => make_runnable(folder)?,
        // It may have removed what it wrote, so that there is room again.
        End::Exit(_) if said.lines().any(tells_of_a_full_disk) => {
            return Err(io::ErrorKind::StorageFull.into());
        }
        End::Exit(_) => {}
        end => said += &format!("\nThe compiler {end}.\n"),
    }
    Ok((said, end == End::Exit(0)))
}

/// A line that quotes the source does not.
fn tells_of_a_full_disk(line: &str) -> bool {
    let before = |words| line.split_once(words).map(|(before, _)| before);
    let before = before(" No space left on device").or(before(" Disk quota exceeded"));
    before.is_some_and(|it| it.ends_with([':', ']']) && !it.contains(" | "))
}

/// Nothing in the sandbox can change a file's mode.
fn make_runnable(folder: &Path) -> io::Result<()> {
    scratch::files_in(folder, usize::MAX)?.iter().try_for_each(|(path, _)| scratch::open_up(path))
}

/// The compiled class that has a `main`, and of several the one that is most like the wanted name.
fn main_class(folder: &Path, wanted: &str) -> Option<String> {
    let has_main = |bytes: Vec<u8>| {
        [&b"\x01\x00\x04main"[..], b"([Ljava/lang/String;)V"]
            .iter()
            .all(|it| memchr::memmem::find(&bytes, it).is_some())
    };
    let classes =
        scratch::files_in(folder, usize::MAX).ok()?.into_iter().filter_map(|(path, _)| {
            let name =
                path.strip_prefix(folder).ok()?.to_str()?.strip_suffix(".class")?.replace('/', ".");
            (!name.starts_with(['-', '@']) && has_main(fs::read(&path).ok()?)).then_some(name)
        });
    let is_wanted = |name: &str| wanted.split('.').any(|it| name.rsplit('.').next() == Some(it));
    classes.min_by_key(|name| (!is_wanted(name), name != "Main", name.contains('$'), name.clone()))
}

#[test]
fn a_file_gets_a_harmless_name_and_java_that_of_its_class() {
    let name = |name, source: &str| {
        Sources::single(name, source.as_bytes()).files.into_keys().next().unwrap()
    };
    assert_eq!(
        [name("../-o x.CPP", ""), name("C:\\a b.py", ""), name(".rs", "")],
        ["_o_x.cpp", "a_b.py", "_.rs"]
    );
    let java = "// public class No\nclass A { char c = '{'; String s = \"\\\"{\"; public class Inner {} }\npublic final class Yes {}";
    assert_eq!([name("a.java", java), name("a.java", "class B {}")], ["Yes.java", "a.java"]);
}
