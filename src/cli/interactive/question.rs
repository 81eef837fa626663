//! One question: its candidates, a page at a time, and what the user types.

use super::address;
use super::answers::Answer;
use crate::analysis::Choice;
use crate::cli::prompt::{self, PromptError};
use crate::cli::session::Session;
use crate::render::report::Report;
use crate::stack::ChangeId;
use crate::text::{counted, printable};

const PAGE: usize = 8;

const HELP: &str = "
  NUMBER   it is that candidate, and moves there
  ADDRESS  it is that instance, listed or not. Type it as the plan shows it, or as STATE:ADDRESS
  n        it is none of them, and is destroyed
  s        skip it, so that it stays undecided. Enter does the same
  b        go back: undo the last answer or skip, and what followed from it
  m        show more candidates, or the first ones again
  /TEXT    show the candidates that have TEXT in their address
  q        stop asking, and keep the answers so far
";

pub(super) enum Reply {
    Answer(Answer),
    Back,
    Stop,
    InputEnded,
}

pub(super) struct Question {
    object: ChangeId,
    choices: Vec<Choice>,
    /// In lower case. Only candidates that have it are listed, under the numbers that they always have.
    search: String,
    /// How many of those have been shown.
    shown: usize,
}

impl Question {
    pub(super) fn new(object: ChangeId, choices: Vec<Choice>) -> Self {
        Self { object, choices, search: String::new(), shown: 0 }
    }

    /// The next page, and after the last one the first.
    pub(super) fn show(&mut self, session: &Session) {
        let is_wanted = |(_, choice): &(usize, &Choice)| {
            self.search.is_empty() || choice.to.name(session.stacks()).to_lowercase().contains(&self.search)
        };
        let wanted: Vec<(usize, &Choice)> = (1..).zip(&self.choices).filter(is_wanted).collect();
        if wanted.is_empty() {
            prompt::say(&format!("No candidate has {} in its address.", printable(&self.search)));
            return self.search.clear();
        }
        let start = if self.shown < wanted.len() { self.shown } else { 0 };
        self.shown = wanted.len().min(start + PAGE);
        let report = Report::new(session.stacks(), &session.analysis);
        prompt::say(&report.side_by_side(self.object, &wanted[start..self.shown]));
        if self.shown < wanted.len() {
            let rest = counted(wanted.len() - self.shown, "more candidate");
            prompt::say(&format!("  … and {rest}: m shows the next, and /TEXT searches them all\n"));
        }
    }

    /// Asks until the user types something that ends the question.
    pub(super) fn reply(&mut self, session: &Session) -> Result<Reply, PromptError> {
        let numbers = if self.choices.len() == 1 { "1".to_owned() } else { format!("1-{}", self.choices.len()) };
        let question =
            format!("Which is it? [{numbers}, an address, n = none, s = skip, b = back, q = stop, ? = help]");
        loop {
            let Some(typed) = prompt::line(&question)? else { return Ok(Reply::InputEnded) };
            match &*typed.to_lowercase() {
                "n" | "no" | "none" => return Ok(Reply::Answer(Answer::NoneOfThem)),
                "" | "s" | "skip" => return Ok(Reply::Answer(Answer::Skip)),
                "b" | "back" => return Ok(Reply::Back),
                "q" | "quit" | "stop" => return Ok(Reply::Stop),
                "?" | "h" | "help" => prompt::say(HELP),
                "m" | "more" => self.show(session),
                // A source's path may start with a slash too, and then an address follows its colon.
                search if search.starts_with('/') && !address::names_a_state(&typed, session.stacks()) => {
                    (self.search, self.shown) = (search[1..].trim().to_owned(), 0);
                    self.show(session);
                }
                digits if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                    match digits.parse::<usize>().ok().and_then(|number| self.choices.get(number.checked_sub(1)?)) {
                        Some(choice) => return Ok(Reply::Answer(Answer::Is(choice.to))),
                        None => prompt::say(&format!("There is no candidate {digits}.")),
                    }
                }
                _ => match address::find(&typed, self.object, session.stacks()) {
                    Ok(to) => return Ok(Reply::Answer(Answer::Is(to))),
                    Err(fault) => prompt::say(&format!("That cannot be: {}.", printable(&fault.to_string()))),
                },
            }
        }
    }
}
