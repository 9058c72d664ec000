//! Defining and replacing macros.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use goldraster_base::limits;
use goldraster_core::Result;

use super::lexer::{Token, TokenKind};
use crate::source::Source;

struct Macro<'a> {
    /// `None` if it is used without brackets.
    parameters: Option<Vec<&'a str>>,
    body: Vec<Token<'a>>,
}

/// Work still to do, the next last.
enum Pending<'a> {
    Token(Token<'a>),
    /// The end of this macro's replacement.
    Leave(&'a str),
}

pub struct Macros<'a> {
    source: &'a Source,
    defined: HashMap<&'a str, Rc<Macro<'a>>>,
    /// Those that are being replaced.
    active: HashSet<&'a str>,
    /// How many tokens replacing has made or moved.
    work: usize,
    /// What `#line` has added to `__LINE__`, and made of `__FILE__`.
    pub line_shift: i32,
    pub file: i32,
}

impl<'a> Macros<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self {
            source,
            defined: HashMap::new(),
            active: HashSet::new(),
            work: 0,
            line_shift: 0,
            file: 0,
        }
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name) || ["__LINE__", "__FILE__"].contains(&name)
    }

    /// `rest` is what follows the name on its line.
    pub fn define(&mut self, name: Token<'a>, rest: &[Token<'a>]) -> Result<()> {
        let new = match rest {
            [open, rest @ ..] if open.text == "(" && !open.follows_space => {
                let bad = || {
                    let rule = "are distinct names, with commas between and `)` after";
                    self.source.error(name.span, format!("a macro's parameters {rule}"))
                };
                let end = rest.iter().position(|token| token.text == ")").ok_or_else(bad)?;
                let parameters = parameters(&rest[..end]).ok_or_else(bad)?;
                Macro { parameters: Some(parameters), body: rest[end + 1..].into() }
            }
            _ => Macro { parameters: None, body: rest.into() },
        };
        let spelling = |it: &Macro<'a>| -> Vec<_> {
            let spaced =
                |(at, token): (usize, &Token<'a>)| (token.text, at > 0 && token.follows_space);
            it.body.iter().enumerate().map(spaced).collect()
        };
        if let Some(old) = self.defined.get(name.text)
            && (old.parameters != new.parameters || spelling(old) != spelling(&new))
        {
            let message = format!("the macro `{}` is already defined differently", name.text);
            return Err(self.source.error(name.span, message).help("`#undef` it first"));
        }
        self.defined.insert(name.text, Rc::new(new));
        Ok(())
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    /// `tokens` with every macro replaced. In a condition, so is `defined NAME`.
    pub fn expand(&mut self, tokens: &[Token<'a>], is_condition: bool) -> Result<Vec<Token<'a>>> {
        self.expand_nested(tokens, is_condition, 0)
    }

    fn expand_nested(
        &mut self,
        tokens: &[Token<'a>],
        is_condition: bool,
        depth: usize,
    ) -> Result<Vec<Token<'a>>> {
        let mut pending: Vec<_> = tokens.iter().rev().copied().map(Pending::Token).collect();
        let mut done = Vec::new();
        while let Some(token) = self.next(&mut pending) {
            let number = |value| Token { kind: TokenKind::Computed(value), ..token };
            match (token.kind, token.text, self.defined.get(token.text)) {
                (TokenKind::Word, "defined", _) if is_condition => {
                    done.push(number(self.ask_defined(token, &mut pending)?.into()));
                }
                (TokenKind::Word, "__LINE__", _) => {
                    done.push(number((token.line as i32).wrapping_add(self.line_shift)));
                }
                (TokenKind::Word, "__FILE__", _) => done.push(number(self.file)),
                (TokenKind::Word, _, Some(found)) => {
                    let found = Rc::clone(found);
                    if found.parameters.is_some() && !self.opens_bracket(&mut pending) {
                        done.push(token);
                    } else {
                        self.replace(token, &found, &mut pending, is_condition, depth)?;
                    }
                }
                _ => done.push(token),
            }
        }
        Ok(done)
    }

    fn replace(
        &mut self,
        name: Token<'a>,
        found: &Macro<'a>,
        pending: &mut Vec<Pending<'a>>,
        is_condition: bool,
        depth: usize,
    ) -> Result<()> {
        if depth > limits::SHADER_NESTING {
            return Err(self.source.too_deep(name.span));
        }
        let mut values = HashMap::new();
        let mut line = name.line;
        if let Some(parameters) = &found.parameters {
            let arguments;
            (arguments, line) = self.arguments(name, parameters.len(), pending)?;
            for (parameter, argument) in parameters.iter().zip(arguments) {
                values.insert(*parameter, self.expand_nested(&argument, is_condition, depth + 1)?);
            }
        }
        self.active.insert(name.text);
        pending.push(Pending::Leave(name.text));
        for token in found.body.iter().rev() {
            let own = [Token { span: name.span, line, ..*token }];
            let replacement = values.get(token.text).map_or(&own[..], Vec::as_slice);
            self.spend(name, replacement.len().max(1))?;
            pending.extend(replacement.iter().rev().copied().map(Pending::Token));
        }
        Ok(())
    }

    /// What stands between the brackets, and the line of the closing one.
    fn arguments(
        &mut self,
        name: Token,
        wanted: usize,
        pending: &mut Vec<Pending<'a>>,
    ) -> Result<(Vec<Vec<Token<'a>>>, u32)> {
        let mut arguments = Vec::new();
        let mut argument = Vec::new();
        let mut depth = 0;
        while let Some(token) = self.next(pending) {
            self.spend(name, 1)?;
            match token.text {
                "," if depth == 0 => arguments.push(std::mem::take(&mut argument)),
                ")" if depth == 0 => {
                    arguments.extend((wanted > 0 || !argument.is_empty()).then_some(argument));
                    if arguments.len() == wanted {
                        return Ok((arguments, token.line));
                    }
                    let macro_name = name.text;
                    let given = arguments.len();
                    let message =
                        format!("the macro `{macro_name}` takes {wanted} arguments, not {given}");
                    return Err(self.source.error(name.span, message));
                }
                text => {
                    depth += i32::from(text == "(") - i32::from(text == ")");
                    argument.push(token);
                }
            }
        }
        Err(self
            .source
            .error(name.span, format!("the arguments of `{}` lack their `)`", name.text)))
    }

    fn ask_defined(&mut self, word: Token, pending: &mut Vec<Pending<'a>>) -> Result<bool> {
        let has_brackets = self.opens_bracket(pending);
        let name = self.next(pending).filter(Token::is_word);
        let is_closed = !has_brackets || self.next(pending).is_some_and(|token| token.text == ")");
        let answer = name.filter(|_| is_closed).map(|name| self.is_defined(name.text));
        answer
            .ok_or_else(|| self.source.error(word.span, "write `defined NAME` or `defined(NAME)`"))
    }

    /// Takes the next token if it is `(`.
    fn opens_bracket(&mut self, pending: &mut Vec<Pending<'a>>) -> bool {
        let next = self.next(pending);
        pending.extend(next.filter(|token| token.text != "(").map(Pending::Token));
        next.is_some_and(|token| token.text == "(")
    }

    fn next(&mut self, pending: &mut Vec<Pending<'a>>) -> Option<Token<'a>> {
        loop {
            match pending.pop()? {
                Pending::Leave(name) => drop(self.active.remove(name)),
                Pending::Token(token) => {
                    let is_active = self.active.contains(token.text);
                    return Some(if is_active {
                        Token { kind: TokenKind::SpentWord, ..token }
                    } else {
                        token
                    });
                }
            }
        }
    }

    fn spend(&mut self, name: Token, tokens: usize) -> Result<()> {
        self.work += tokens;
        if self.work > limits::SHADER_MACRO_TOKENS {
            let message =
                format!("macros grow to more than {} tokens here", limits::SHADER_MACRO_TOKENS);
            return Err(self.source.error(name.span, message).help("write a function instead"));
        }
        Ok(())
    }
}

fn parameters<'a>(list: &[Token<'a>]) -> Option<Vec<&'a str>> {
    let name = |part: &[Token<'a>]| matches!(part, [only] if only.is_word()).then(|| part[0].text);
    let parts = list.split(|token| token.text == ",").filter(|_| !list.is_empty());
    let names: Vec<_> = parts.map(name).collect::<Option<_>>()?;
    (names.iter().collect::<HashSet<_>>().len() == names.len()).then_some(names)
}
