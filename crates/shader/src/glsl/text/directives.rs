//! The lines that start with `#`.

use goldraster_base::limits;
use goldraster_base::suggest::suggest;
use goldraster_core::Result;

use super::condition::Condition;
use super::lexer::{self, Token};
use super::macros::Macros;
use crate::glsl::dialect::Dialect;
use crate::source::{Source, Span, Stage};

/// What the language declares in both stages, and in each.
const LANGUAGE: &str = include_str!("../preamble/language.glsl");
const VERTEX: &str = include_str!("../preamble/language.vsh");
const FRAGMENT: &str = include_str!("../preamble/language.fsh");

#[rustfmt::skip]
const DIRECTIVES: [&str; 13] = [
    "define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "error", "pragma",
    "extension", "version", "line",
];

/// The tokens that the parser reads.
pub fn preprocess<'a>(source: &'a Source, dialect: &'a Dialect) -> Result<Vec<Token<'a>>> {
    let size = source.text.len() as u64;
    if size > limits::SHADER_BYTES {
        let message =
            format!("the shader has {size} bytes, and the limit is {}", limits::SHADER_BYTES);
        return Err(source.error(Span::PREAMBLE, message));
    }
    let macros = Macros::new(source);
    let mut preprocessor =
        Preprocessor { source, dialect, macros, conditionals: Vec::new(), done: Vec::new() };
    let preambles = match source.stage {
        Stage::Vertex => [LANGUAGE, VERTEX, dialect.vertex_preamble],
        Stage::Fragment => [LANGUAGE, FRAGMENT, dialect.fragment_preamble],
    };
    for text in preambles {
        let mut tokens = lexer::tokens(text, source, dialect)?;
        tokens.iter_mut().for_each(|token| token.span = Span::PREAMBLE);
        preprocessor.read(&tokens)?;
    }
    preprocessor.read(&lexer::tokens(&source.text, source, dialect)?)?;
    match preprocessor.conditionals.last() {
        Some(branch) => Err(source.error(branch.start, "this has no `#endif`")),
        None => Ok(preprocessor.done),
    }
}

/// An `#if` whose `#endif` is yet to come.
struct Conditional {
    start: Span,
    is_read: bool,
    /// Whether no later part of it can be read.
    is_settled: bool,
    had_else: bool,
}

struct Preprocessor<'a> {
    source: &'a Source,
    dialect: &'a Dialect,
    macros: Macros<'a>,
    conditionals: Vec<Conditional>,
    done: Vec<Token<'a>>,
}

impl<'a> Preprocessor<'a> {
    fn read(&mut self, tokens: &[Token<'a>]) -> Result<()> {
        let is_directive = |token: &Token| token.starts_line && token.text == "#";
        let mut rest = tokens;
        while let [first, others @ ..] = rest {
            let is_next =
                |token: &Token| is_directive(token) || (is_directive(first) && token.starts_line);
            let (part, after) =
                rest.split_at(1 + others.iter().position(is_next).unwrap_or(others.len()));
            match part {
                [_, name, words @ ..] if is_directive(first) => {
                    self.directive(*name, words, rest.len() == tokens.len())?;
                }
                _ if is_directive(first) || !self.is_reading() => {}
                _ => self.done.extend(self.macros.expand(part, false)?),
            }
            rest = after;
        }
        Ok(())
    }

    fn is_reading(&self) -> bool {
        self.conditionals.last().is_none_or(|branch| branch.is_read)
    }

    fn directive(&mut self, name: Token<'a>, words: &[Token<'a>], is_first: bool) -> Result<()> {
        let error = |message: &str| self.source.error(name.span, message);
        match name.text {
            "if" | "ifdef" | "ifndef" => {
                let is_read = self.is_reading() && self.holds(name, words)?;
                let is_settled = is_read || !self.is_reading();
                self.conditionals.push(Conditional {
                    start: name.span,
                    is_read,
                    is_settled,
                    had_else: false,
                });
            }
            "elif" | "else" | "endif" => self.next_branch(name, words)?,
            _ if !self.is_reading() => {}
            "define" => {
                let defined = self.own_name(name, words)?;
                self.macros.define(defined, &words[1..])?;
            }
            "undef" => {
                let defined = self.own_name(name, words)?;
                self.no_more(name, &words[1..])?;
                self.macros.undefine(defined.text);
            }
            "error" => {
                let spaced = |word: &Token| {
                    format!("{}{}", if word.follows_space { " " } else { "" }, word.text)
                };
                return Err(error(&format!(
                    "#error{}",
                    words.iter().map(spaced).collect::<String>()
                )));
            }
            "version" if !is_first => return Err(error("`#version` must come first")),
            "version" if !matches!(words, [only] if only.text == "100") => {
                return Err(error("only `#version 100`, GLSL ES 1.00, can be run"));
            }
            "extension" => self.extension(name, words)?,
            "line" => self.line(name, words)?,
            "version" | "pragma" => {}
            "include" => return Err(error("GLSL ES has no `#include`").help("paste the text in")),
            other => {
                return Err(error(&format!("`#{other}` is not a directive"))
                    .help(suggest(other, DIRECTIVES)));
            }
        }
        Ok(())
    }

    fn holds(&mut self, name: Token<'a>, words: &[Token<'a>]) -> Result<bool> {
        if name.text.ends_with("def") {
            let asked = self.macro_name(name, words)?;
            self.no_more(name, &words[1..])?;
            return Ok(self.macros.is_defined(asked.text) == (name.text == "ifdef"));
        }
        let rest = &self.macros.expand(words, true)?;
        let mut condition =
            Condition { source: self.source, dialect: self.dialect, directive: name, rest };
        let value = condition.value()?;
        condition.finish().map(|()| value != 0)
    }

    fn next_branch(&mut self, name: Token<'a>, words: &[Token<'a>]) -> Result<()> {
        let misplaced = |why| self.source.error(name.span, format!("this `#{}` {why}", name.text));
        let mut branch = self.conditionals.pop().ok_or_else(|| misplaced("has no `#if`"))?;
        if branch.had_else && name.text != "endif" {
            return Err(misplaced("comes after `#else`"));
        }
        if name.text != "elif" && self.is_reading() {
            self.no_more(name, words)?;
        }
        if name.text != "endif" {
            branch.had_else = name.text == "else";
            branch.is_read = !branch.is_settled && (branch.had_else || self.holds(name, words)?);
            branch.is_settled |= branch.is_read;
            self.conditionals.push(branch);
        }
        Ok(())
    }

    /// Extensions are always on, and may be asked for anywhere: a preamble comes first anyway.
    fn extension(&self, name: Token, words: &[Token]) -> Result<()> {
        let texts: Vec<_> = words.iter().map(|word| word.text).collect();
        match texts[..] {
            [_, ":", "warn" | "disable"] if words[0].is_word() => Ok(()),
            [extension, ":", "enable"] if words[0].is_word() && extension != "all" => Ok(()),
            [extension, ":", "require"] if extension.starts_with("GL_") => {
                let lacking =
                    || self.source.error(words[0].span, format!("`{extension}` is not supported"));
                self.macros.is_defined(extension).then_some(()).ok_or_else(lacking)
            }
            _ => Err(self
                .source
                .error(name.span, "this does not name an extension and a behaviour")
                .help("write, for one, `#extension GL_OES_standard_derivatives : enable`")),
        }
    }

    /// It changes `__LINE__` and `__FILE__`. Errors still name the line that is in the file.
    fn line(&mut self, name: Token<'a>, words: &[Token<'a>]) -> Result<()> {
        let rest = &self.macros.expand(words, false)?;
        let mut numbers =
            Condition { source: self.source, dialect: self.dialect, directive: name, rest };
        self.macros.line_shift = numbers.value()?.wrapping_sub(name.line as i32 + 1);
        if !numbers.rest.is_empty() {
            self.macros.file = numbers.value()?;
        }
        numbers.finish()
    }

    fn macro_name(&self, directive: Token, words: &[Token<'a>]) -> Result<Token<'a>> {
        let message = || format!("`#{}` needs the name of a macro", directive.text);
        words
            .first()
            .copied()
            .filter(Token::is_word)
            .ok_or_else(|| self.source.error(directive.span, message()))
    }

    /// The name of a macro that a shader may change.
    fn own_name(&self, directive: Token, words: &[Token<'a>]) -> Result<Token<'a>> {
        let name = self.macro_name(directive, words)?;
        let is_reserved = name.text.starts_with("GL_")
            || ["__LINE__", "__FILE__", "__VERSION__", "defined"].contains(&name.text);
        if is_reserved && name.span != Span::PREAMBLE {
            return Err(self
                .source
                .error(name.span, format!("the name `{}` is reserved", name.text)));
        }
        Ok(name)
    }

    fn no_more(&self, directive: Token, words: &[Token]) -> Result<()> {
        let Some(extra) = words.first() else { return Ok(()) };
        let message = format!("`#{}` has no use for {}", directive.text, extra.quoted());
        Err(self.source.error(extra.span, message).help("start a comment with `//`"))
    }
}
