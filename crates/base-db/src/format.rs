//! What a file that is not parsed holds, as far as its name tells.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use self::Genre::{Code, Data, Prose, Schema, Script, Settings, Style, Template, Translation};
use self::Layout::{Blocks, Elements, Headings, Keys, Lines, Regions, Stages, Statements, Tables};
use crate::{Db, File};

/// A kind of text file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub name: &'static str,
    pub genre: Genre,
    pub layout: Layout,
}

/// What a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Genre {
    Code,
    /// Commands, which often set variables.
    Script,
    Schema,
    Template,
    Style,
    Settings,
    Prose,
    Translation,
    /// Written by a program.
    Data,
}

/// What a file's sections begin with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A line under which others are indented.
    Blocks,
    /// An XML element.
    Elements,
    Headings,
    /// `key:`, nested by indentation.
    Keys,
    /// Nothing: each line stands alone.
    Lines,
    /// A named block of a template.
    Regions,
    /// `FROM`.
    Stages,
    /// An SQL statement.
    Statements,
    /// `[table]`.
    Tables,
}

/// Each format with its whole file names, and its endings, which start with a dot. In lower case.
#[rustfmt::skip]
const FORMATS: &[(&str, Genre, Layout, &str)] = &[
    ("lock file", Data, Lines, ".lock .lockfile .sum package-lock.json npm-shrinkwrap.json \
        pnpm-lock.yaml packages.lock.json package.resolved"),
    ("data", Data, Lines, ".csv .tsv .jsonl .ndjson .geojson .log .snap .map .har .dump .pbxproj"),
    ("svg", Data, Lines, ".svg"),
    ("patch", Data, Lines, ".patch .diff"),
    ("gettext", Translation, Lines, ".po .pot"),
    ("xliff", Translation, Elements, ".xlf .xliff .xtb .xmb"),
    ("string table", Translation, Lines, ".strings .stringsdict .xcstrings .arb .resx strings.xml"),

    ("json", Settings, Keys, ".json .jsonc .json5 .webmanifest .babelrc .eslintrc .prettierrc"),
    ("yaml", Settings, Keys, ".yml .yaml .neon"),
    ("toml", Settings, Tables, ".toml pipfile"),
    ("ini", Settings, Tables, ".ini .cfg .cnf .service .editorconfig .gitmodules"),
    ("properties", Settings, Lines, ".properties .xcconfig"),
    ("conf", Settings, Blocks, ".conf .hocon caddyfile"),
    ("device tree", Settings, Blocks, ".dts .dtsi"),
    ("hcl", Settings, Blocks, ".tf .hcl"),
    ("xml", Settings, Elements, ".xml .config .csproj .fsproj .props .targets .plist .xsd .wsdl"),

    ("sql", Schema, Statements, ".sql .ddl .psql .cql"),
    ("protobuf", Schema, Blocks, ".proto"),
    ("graphql", Schema, Blocks, ".graphql .graphqls .gql"),
    ("prisma", Schema, Blocks, ".prisma"),
    ("thrift", Schema, Blocks, ".thrift"),

    ("dockerfile", Script, Stages, ".dockerfile dockerfile containerfile"),
    ("shell", Script, Blocks, ".sh .bash .zsh .fish .bats procfile"),
    ("powershell", Script, Blocks, ".ps1 .psm1"),
    ("batch", Script, Lines, ".bat .cmd"),
    ("make", Script, Blocks, ".mk .am makefile gnumakefile justfile"),
    ("cmake", Script, Blocks, ".cmake cmakelists.txt"),
    ("gradle", Script, Blocks, ".gradle jenkinsfile"),
    ("starlark", Script, Blocks, ".bzl .bazel"),
    ("nix", Script, Blocks, ".nix"),

    ("blade", Template, Regions, ".blade.php"),
    ("html", Template, Regions, ".html .htm .xhtml"),
    ("erb", Template, Regions, ".erb .jbuilder .builder"),
    ("haml", Template, Lines, ".haml .slim .pug .jade"),
    ("jinja", Template, Regions, ".j2 .jinja .jinja2 .njk .twig .liquid"),
    ("handlebars", Template, Regions, ".hbs .handlebars .mustache"),
    ("razor", Template, Regions, ".cshtml .razor .aspx .ascx"),
    ("xaml", Template, Elements, ".xaml .axaml .fxml .storyboard .xib .xsl .xslt"),
    ("template", Template, Regions, ".ejs .tmpl .tpl .gohtml .templ .jsp .ftl .vm .eex .heex .mako \
        .stub"),
    ("css", Style, Blocks, ".css .scss .sass .less .styl"),

    ("markdown", Prose, Headings, ".md .mdx .markdown"),
    ("restructuredtext", Prose, Headings, ".rst"),
    ("asciidoc", Prose, Headings, ".adoc .asciidoc"),
    ("plain text", Prose, Headings, ".txt .tex .rdoc readme license copying notice authors changelog"),

    ("assembly", Code, Blocks, ".s .asm"),
    ("astro", Code, Blocks, ".astro"),
    ("clojure", Code, Blocks, ".clj .cljs .cljc"),
    ("coffeescript", Code, Blocks, ".coffee"),
    ("cuda", Code, Blocks, ".cu .cuh"),
    ("cython", Code, Blocks, ".pyx .pxd"),
    ("dart", Code, Blocks, ".dart"),
    ("elixir", Code, Blocks, ".ex .exs"),
    ("elm", Code, Blocks, ".elm"),
    ("erlang", Code, Blocks, ".erl .hrl"),
    ("fortran", Code, Blocks, ".f .f90 .f95"),
    ("fsharp", Code, Blocks, ".fs .fsi .fsx"),
    ("gdscript", Code, Blocks, ".gd"),
    ("gherkin", Code, Blocks, ".feature"),
    ("groovy", Code, Blocks, ".groovy"),
    ("haskell", Code, Blocks, ".hs"),
    ("julia", Code, Blocks, ".jl"),
    ("lisp", Code, Blocks, ".lisp .el .scm .rkt"),
    ("lua", Code, Blocks, ".lua .luau"),
    ("nim", Code, Blocks, ".nim"),
    ("notebook", Code, Lines, ".ipynb"),
    ("objective-c", Code, Blocks, ".m .mm"),
    ("ocaml", Code, Blocks, ".ml .mli"),
    ("pascal", Code, Blocks, ".pas"),
    ("perl", Code, Blocks, ".pl .pm"),
    ("r", Code, Blocks, ".r"),
    ("scala", Code, Blocks, ".scala .sc .sbt"),
    ("shader", Code, Blocks, ".glsl .hlsl .wgsl .metal .vert .frag"),
    ("solidity", Code, Blocks, ".sol"),
    ("verilog", Code, Blocks, ".v .sv .vhd"),
    ("vim", Code, Blocks, ".vim"),
    ("visual basic", Code, Blocks, ".vb"),
    ("zig", Code, Blocks, ".zig"),
];

/// What is not known may be settings, and is masked like them.
const OTHER: Format = Format { name: "other", genre: Settings, layout: Blocks };
/// Endings that leave a file what it was: `config.yml.example`.
const COPY_ENDINGS: &[&str] = &["example", "sample", "dist", "default", "template", "in", "bak"];
/// The folders and the resource bundles in which settings files hold messages.
#[rustfmt::skip]
const TRANSLATION_FOLDERS: &[&str] = &["i18n", "l10n", "lang", "langs", "locale", "locales", "translations"];
const BUNDLE_NAMES: &[&str] = &["messages", "validationmessages"];

static BY_NAME: LazyLock<FxHashMap<&str, Format>> = LazyLock::new(|| {
    let rows = FORMATS.iter().flat_map(|&(name, genre, layout, names)| {
        names.split_whitespace().map(move |key| (key, Format { name, genre, layout }))
    });
    rows.collect()
});

impl Format {
    pub fn is_template(path: &str) -> bool {
        Format::of(path).genre == Template
    }

    /// By its name, unless its text has shown that to mislead.
    pub fn of_file(db: &dyn Db, file: File) -> Format {
        file.lookalike(db).copied().unwrap_or_else(|| Format::of(file.path(db)))
    }

    pub fn of(path: &str) -> Format {
        let path = path.to_lowercase();
        let name = path.rsplit('/').next().unwrap_or_default();
        let format = Format::named(name).unwrap_or(OTHER);
        if format.genre == Settings && format != OTHER && holds_messages(&path, name) {
            return Format { genre: Translation, ..format };
        }
        format
    }

    pub(crate) fn is_known(name: &str) -> bool {
        Format::of(name) != OTHER
    }

    /// The genre of a language's files, where it has a row of its name.
    pub(crate) fn genre_of(language: &str) -> Genre {
        FORMATS.iter().find(|row| row.0 == language).map_or(Code, |row| row.1)
    }

    fn named(name: &str) -> Option<Format> {
        let Some((stem, extension)) = name.rsplit_once('.') else { return Format::listed(name) };
        let (own, inner) = (Format::listed(name), Format::listed(stem));
        match (own, inner) {
            (None, _) if COPY_ENDINGS.contains(&extension) => inner,
            // `Dockerfile.dev`.
            (None, _) => BY_NAME.get(stem).copied(),
            // A template of settings holds what they hold: `database.yml.erb`.
            (Some(own), Some(inner)) if own.genre == Template && inner.genre == Settings => {
                Some(inner)
            }
            _ => own,
        }
    }

    /// By the whole name, or else by its longest ending.
    fn listed(name: &str) -> Option<Format> {
        let endings = name.match_indices('.').map(|(at, _)| &name[at..]);
        std::iter::once(name).chain(endings).find_map(|key| BY_NAME.get(key)).copied()
    }
}

fn holds_messages(path: &str, name: &str) -> bool {
    let bundle = name.split(['_', '.']).next().unwrap_or_default();
    let mut folders = path.rsplit('/').skip(1);
    folders.any(|folder| TRANSLATION_FOLDERS.contains(&folder))
        || BUNDLE_NAMES.contains(&bundle)
        || name.contains(".nls.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_tells_the_format() {
        for (path, name, genre) in [
            ("db/Schema.SQL", "sql", Schema),
            ("web/package-lock.json", "lock file", Data),
            ("Dockerfile.dev", "dockerfile", Script),
            ("config/database.yml.sample", "yaml", Settings),
            ("config/database.yml.erb", "yaml", Settings),
            ("views/show.html.erb", "erb", Template),
            ("views/show.blade.php", "blade", Template),
            ("config/locales/en.yml", "yaml", Translation),
            ("resources/messages_de.properties", "properties", Translation),
            ("CMakeLists.txt", "cmake", Script),
            ("notes.unheard-of", "other", Settings),
        ] {
            let format = Format::of(path);
            assert_eq!((format.name, format.genre), (name, genre), "{path}");
        }
    }

    #[test]
    fn no_name_is_listed_twice() {
        let names = FORMATS.iter().flat_map(|(.., names)| names.split_whitespace());
        assert_eq!(names.count(), BY_NAME.len());
    }
}
