use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use tempfile::TempDir;

use super::*;

const TEX: &str = "statement/problem.en.tex";
const MARKDOWN: &str = "statement/problem.en.md";

fn package(files: &[(&str, &str)]) -> TempDir {
    let package = TempDir::new().unwrap();
    for (name, text) in files {
        let file = package.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    package
}

fn read_in(package: &TempDir) -> Statement {
    let constants = [("k", "5000"), ("k.tex", r"5\,000")].map(|(k, v)| (k.into(), v.into()));
    read(package.path(), &constants.into(), "/p/")
}

/// The HTML and the number of doubts of a statement that has a few other files around it.
fn shown(name: &str, source: &str) -> (String, usize) {
    let statement = read_in(&package(&[
        (name, source),
        ("statement/map.png", ""),
        ("statement/plan.pdf", ""),
        ("statement/part.tex", "Included. % SECRET"),
        ("data/secret/1.png", ""),
        ("answer.tex", "SECRET"),
    ]));
    (statement.html.unwrap_or_default(), statement.doubts.len())
}

fn check(name: &str, doubts: usize, cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        let (html, found) = shown(name, source);
        assert!(html.contains(expected) && !html.contains("SECRET"), "{source} gave {html}");
        assert_eq!(found, doubts, "{source} gave {html}");
    }
}

#[test]
fn latex_reads_as_it_would_print() {
    check(
        TEX,
        0,
        &[
            ("\\problemname{Name}\r\nOne\r\ntwo.\r\n\r\nThree", "<p> One two.</p><p>Three</p>"),
            (r"``a''---b~\'e\c{c}\^\i\ldots \%", "“a”—b&nbsp;éçî…%"),
            (r"{\bf a} \texttt{--'} \verb|%<|", "<b>a</b> <code>--'</code> <code>%&lt;</code>"),
            (r"\begin{Input}a\end{Input}", "<h2>Input</h2><p>a</p>"),
            (r"\begin{itemize}\item a\item b\end{itemize}", "<ul><li>a</li><li>b</li></ul>"),
            ("\\begin{verbatim}\n 1 % 2\n\\end{verbatim}", "<pre> 1 % 2</pre>"),
            (
                r"\def\n{10}\newcommand{\p}[2][x]{#1^#2}$\p{\n}$",
                "<msup><mi>x</mi><mn>1</mn></msup>",
            ),
            (r"\newenvironment{a}{(}{)}\begin{a}b\end{a}", "(b)"),
            (r"\constant{k.value} \constant{k.tex} \input{part}", "5000 5\u{202f}000 Included."),
            (r"\href{https://a.example/%20#b}{c}", r#"href="https://a.example/%20#b""#),
            (
                r"\includegraphics[width=.5\textwidth]{map}",
                r#"src="/p/0" alt="Figure" width="50%""#,
            ),
            (r"\illustration{0.3}{plan.pdf}{A}", r#"<figure class="side w3"><object data="/p/0#"#),
            (r"See \ref{a}\begin{figure}[h]\caption{B}\label{a}\end{figure}", "See 1"),
            (r"\begin{align*}a&=b\\c&=d\end{align*}", r#"<mtd class="right">"#),
            (r"\begin{equation}a\label{b}\end{equation}", "<mi>a</mi></math>"),
            (r"$\text{if $a$ is} {\rm b} \mbox{c}$", "<mi>a</mi>"),
            ("($a$).", "(<math><mi>a</mi></math>).</span>"),
            (r"$a$$b$", "</math><math>"),
        ],
    );
}

#[test]
fn cells_span_rows_and_columns() {
    let rows = r"\multirow{2}{*}{a}&b\\\cline{2-2} &c\\\multicolumn{2}{c}{d}\\\hline";
    let (html, _) = shown(TEX, &format!(r"\begin{{tabular}}{{|l|r|}}{rows}\end{{tabular}}"));
    assert_eq!((html.matches("<tr>").count(), html.matches("<td").count()), (3, 4), "{html}");
    assert!(html.contains(r#"rowspan="2" class="left">a"#), "{html}");
    assert!(html.contains(r#"colspan="2" rowspan="1" class="center">d"#), "{html}");
}

#[test]
fn hidden_text_stays_hidden() {
    check(
        TEX,
        0,
        &[
            ("a% SECRET\nb $c % SECRET\n$", "ab"),
            (r"a\iffalse SECRET \ifx a\else SECRET\fi SECRET\else b\fi", "ab"),
            (r"\newif\ifkey a\ifkey SECRET\fi\keytrue\ifkey b\else SECRET\fi", "ab"),
            (r"a\begin{comment}{SECRET\end{comment}b", "ab"),
            (
                r"\excludecomment{key}\newcommand{\no}[1]{}a\begin{key}SECRET\end{key}\no{SECRET}b",
                "ab",
            ),
            (r"\begin{document}a\endinput SECRET", "a"),
            (r"a\end{document}SECRET", "a"),
        ],
    );
    check(MARKDOWN, 0, &[("a<!-- SECRET\n\nSECRET -->b `<!--` c", "ab <code>&lt;!--</code> c")]);
    check("problem.html", 0, &[("a<!-- SECRET --><div hidden><div></div>SECRET</div>b", "ab")]);
}

#[test]
fn what_cannot_be_shown_is_marked_and_doubted() {
    check(
        TEX,
        1,
        &[
            (r"\begin{tikzpicture}\draw;\end{tikzpicture}", "<mark>[Drawing not shown]</mark>"),
            (r"$\nonsense<$", r"<mark>$\nonsense &lt;$</mark>"),
            (r"\nonsense{a}", r"<mark>\nonsense</mark>a"),
            (r"\ifx ab SECRET\else SECRET\fi", "[Text not shown]"),
            (r"\ifthenelse{a}{SECRET}{SECRET}", "[Text not shown]"),
            (r"a\iffalse SECRET", "[Text not shown]"),
            (r"\input{../answer}", "[File not shown]"),
            (r"\includegraphics{../data/secret/1.png}", "[Picture not shown]"),
            (r"\includegraphics{part.tex}", "[Picture not shown]"),
            (r"\def\a{\a\a}\a", "is cut"),
            (r"\def\a#1{\a{#1#1}}\a x", "is cut"),
            (r"\input{problem.en}", "is cut"),
            (&"{".repeat(10_000), "is cut"),
            (&format!("${}$", "{".repeat(3_990)), "<mark>"),
        ],
    );
    check(
        "problem.html",
        1,
        &[
            ("<img src=https://a.example/b.png>", "[Picture not shown]"),
            ("<img src=data/secret/1.png>", "[Picture not shown]"),
            (&"<div>".repeat(10_000), "is cut"),
        ],
    );
}

#[test]
fn markdown_has_formulas_tables_and_constants() {
    check(
        MARKDOWN,
        0,
        &[
            ("$x^{{{k}}}$ {{nextsample}}", "<msup><mi>x</mi><mn>5000</mn></msup>"),
            ("|a|\n|-:|\n|b|", r#"<td class="right">b</td>"#),
            ("![A map](map.png)", r#"<img src="/p/0" alt="A map">"#),
        ],
    );
}

#[test]
fn html_loses_its_title_and_all_that_acts() {
    let source = "<title>T</title><h1>T</h1><script>a()</script><p id=b class=card onclick=c()>d\
                  <a href=javascript:e()>f</a><a href=/logout>g</a></div><form>";
    let (html, _) = shown("problem.html", source);
    assert_eq!(html.replace(r#" rel="noopener noreferrer""#, ""), "<p>d<a>f</a><a>g</a></p>");
}

#[test]
fn english_comes_first_and_a_pdf_comes_too() {
    let both = read_in(&package(&[
        ("statement/problem.de.tex", "de"),
        (MARKDOWN, "en"),
        ("problem.pdf", ""),
    ]));
    assert_eq!(both.html.unwrap(), "<p>en</p>");
    assert!(both.pdf.unwrap().ends_with("problem.pdf"));
    let files =
        [("problem_statement/problem.sv.tex", "sv"), ("problem_statement/problem.de.tex", "de")];
    assert_eq!(read_in(&package(&files)).html.unwrap(), "<p>de</p>");
    assert_eq!(shown("problem.txt", "a<b").0, r#"<pre class="prose">a&lt;b</pre>"#);
    assert_eq!(read_in(&package(&[])).doubts, ["The package has no statement."]);
}

#[cfg(unix)]
#[test]
fn links_out_of_the_folder_are_not_followed() {
    use std::os::unix::fs::symlink;
    let outside = package(&[("a.png", ""), ("problem.tex", "SECRET"), ("problem.pdf", "")]);
    let inside = package(&[(TEX, r"\includegraphics{a.png}\input{b/problem}")]);
    for (to, from) in [
        ("a.png", "statement/a.png"),
        ("", "statement/b"),
        ("", "problem_statement"),
        ("problem.pdf", "problem.pdf"),
    ] {
        symlink(outside.path().join(to), inside.path().join(from)).unwrap();
    }
    let statement = read_in(&inside);
    assert_eq!((statement.pdf, statement.pictures.len(), statement.doubts.len()), (None, 0, 2));
}

#[test]
fn a_title_is_plain_text() {
    let of = |source| title(package(&[(TEX, source)]).path());
    assert_eq!(
        of("%\\problemname{Old}\n\\problemname{Caf\\'e \\& \\emph{$n$}}").unwrap(),
        "Café & n"
    );
    assert_eq!(of("\\problemname{$x^2$}\n%% plainproblemname: x^2").unwrap(), "x^2");
    assert_eq!([of(r"\problemname{\problemyamlname}"), of("Text")], [None, None]);
}

const PIECES: &str = r#"{ } { } [ ] $ $ $$ \ \\ & # #1 % ^ _ " é \' \a \def\a \newcommand{\a}[1] \verb
    \url{ \href{ \iffalse \else \fi \bf \item \text{ \frac \left( \right) \ref \label \caption \input
    \begin{tabular} \end{tabular} \multirow \multicolumn \begin{verbatim} \end{verbatim} \begin{
    \begin{align} \end{align} \includegraphics \illustration \operatorname{ <kbd> <kbd> "><kbd>"#;

proptest! {
    #![proptest_config(crate::testing::seeded(1024))]

    #[test]
    fn any_latex_converts_and_adds_no_markup(
        pieces in vec(select(Vec::from_iter(PIECES.split_whitespace().chain([" ", "\n"]))), 0..40),
    ) {
        // The cleaner would let <kbd> through, so only escaping keeps it out.
        let statement = read_in(&package(&[(TEX, &format!("Text {}", pieces.concat()))]));
        prop_assert!(statement.html.as_ref().is_some_and(|it| !it.contains("<kbd")), "{statement:?}");
    }
}
