//! The commands and environments that a table can describe. A row's names are split by spaces.

/// The start tag of a style: the first name takes an argument, and the others are switches.
/// All are formatting elements, which HTML's parser carries over into the next paragraph.
pub const STYLES: &[(&str, &str)] = &[
    ("textbf bf bfseries", "b"),
    ("textit it itshape", "i"),
    ("textsl sl slshape", "i"),
    ("emph em", "em"),
    ("texttt tt ttfamily", "code"),
    ("t", "code"),
    ("underline", "u"),
    ("uline", "u"),
    ("sout", "s"),
    ("textsc sc scshape", "b class=\"caps\""),
    ("textnormal rm normalfont", "b class=\"plain\""),
    ("textsuperscript", "sup"),
    ("textsubscript", "sub"),
    ("textsmaller tiny scriptsize footnotesize small", "small"),
    ("textlarger large Large LARGE huge Huge", "big"),
];

/// The element around a command's argument.
pub const WRAPPERS: &[(&str, &str)] = &[
    ("section", "h2"),
    ("subsection", "h3"),
    ("subsubsection paragraph", "h4"),
    ("caption", "figcaption"),
    ("centerline", "div class=\"center\""),
    ("footnote footnotetext", "small class=\"note\""),
    ("enquote", "q"),
];

/// An environment's element, and how many arguments it has.
pub const ENVIRONMENTS: &[(&str, (&str, usize))] = &[
    ("itemize description compactitem", ("ul", 0)),
    ("enumerate compactenum", ("ol", 0)),
    ("quote quotation verse displayquote", ("blockquote", 0)),
    ("center centering", ("div class=\"center\"", 0)),
    ("flushright", ("div class=\"right\"", 0)),
    ("figure table", ("figure", 0)),
    ("subfigure", ("figure", 1)),
    ("wrapfigure wraptable", ("figure class=\"side w4\"", 2)),
    ("minipage multicols", ("div", 1)),
    ("document flushleft samepage small footnotesize scriptsize large", ("div", 0)),
    ("verbatim alltt", ("pre", 0)),
];

/// Commands that mean nothing on a page, and how many arguments go with them.
pub const IGNORED: &[(&str, usize)] = &[
    ("noindent indent centering raggedright raggedleft normalsize sf sffamily rmfamily upshape", 0),
    ("newpage clearpage pagebreak nopagebreak samepage vfill relax protect sloppy maketitle", 0),
    ("nextsample remainingsamples hline toprule midrule bottomrule arraybackslash - / @ !", 0),
    ("mbox hbox text textrm textsf textup textmd fbox footnotemark selectfont nobreak long", 0),
    ("problemname vspace cline usepackage documentclass usetikzlibrary tikzset lstset", 1),
    ("color textcolor colorbox rowcolor cellcolor phantom pagestyle thispagestyle captionsetup", 1),
    ("scalebox raisebox parbox graphicspath hyphenation selectlanguage", 1),
    ("setlength addtolength setcounter resizebox fontsize rule", 2),
    ("definecolor", 3),
];

#[rustfmt::skip]
pub const SYMBOLS: &[(&str, &str)] = &[
    ("ldots dots textellipsis", "…"), ("textendash", "–"), ("textemdash", "—"), ("slash", "/"),
    ("%", "%"), ("$ textdollar", "$"), ("&", "&amp;"), ("#", "#"), ("_ textunderscore", "_"),
    ("{", "{"), ("}", "}"), ("textbackslash", "\\"), ("textbar", "|"), ("textasciitilde", "~"),
    ("textasciicircum", "^"), ("textless", "&lt;"), ("textgreater", "&gt;"), ("textquotesingle", "'"),
    ("textquotedbl", "&quot;"), ("lq textquoteleft", "‘"), ("rq textquoteright", "’"),
    ("og guillemotleft", "«"), ("fg guillemotright", "»"), ("textvisiblespace", "␣"),
    (", thinspace", "\u{202f}"), ("; : space xspace hfill enspace", " "), ("quad qquad", "\u{2003}"),
    ("aa", "å"), ("AA", "Å"), ("ae", "æ"), ("AE", "Æ"), ("oe", "œ"), ("OE", "Œ"), ("o", "ø"),
    ("O", "Ø"), ("l", "ł"), ("L", "Ł"), ("ss", "ß"), ("i", "ı"), ("j", "ȷ"), ("th", "þ"), ("dh", "ð"),
    ("S", "§"), ("dag", "†"), ("copyright textcopyright", "©"), ("textregistered", "®"),
    ("texttrademark", "™"), ("euro texteuro", "€"), ("pounds", "£"), ("degree textdegree", "°"),
    ("textbullet", "•"), ("checkmark", "✓"), ("LaTeX", "LaTeX"), ("TeX", "TeX"),
    ("newline linebreak", "<br>"), ("par smallskip medskip bigskip", "<p>"), ("hrule", "<hr>"),
];

#[rustfmt::skip]
pub const ACCENTS: &[(&str, char)] = &[
    ("`", '\u{300}'), ("'", '\u{301}'), ("^", '\u{302}'), ("~", '\u{303}'), ("=", '\u{304}'),
    ("u", '\u{306}'), (".", '\u{307}'), ("\"", '\u{308}'), ("r", '\u{30a}'), ("H", '\u{30b}'),
    ("v", '\u{30c}'), ("d", '\u{323}'), ("c", '\u{327}'), ("k", '\u{328}'),
];
