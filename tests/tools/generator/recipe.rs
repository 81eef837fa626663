//! What happens to one part of a project.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::dice::Dice;

/// A change of code that keeps the objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refactoring {
    Rename,
    Wrap,
    Unwrap,
    CountToForEach,
    Shift,
}

/// A change that ends some objects and starts others like them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Replacement {
    Tenant,
    BlueGreen,
    /// `db_2024` becomes `db_2025`.
    RotationByName,
    /// `module.db_v1` becomes `module.db_v2`.
    RotationByModule,
    /// The oldest generation leaves a list, and a new one joins.
    RotationByKey,
    RotationByKeepers,
    /// The part goes, and an unrelated one of the same shape comes under similar names.
    LookAlike,
    OtherServer,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    pub refactoring: Option<Refactoring>,
    /// Whether a setting changes along with the refactoring.
    pub edited: bool,
    pub replacement: Option<Replacement>,
}

impl Recipe {
    pub fn refactoring(dice: &mut Dice) -> Self {
        use Refactoring::*;
        let refactoring = dice.weighted(&[(3, Rename), (2, Wrap), (2, Unwrap), (2, CountToForEach), (2, Shift)]);
        Self { refactoring: Some(refactoring), edited: dice.percent(30), replacement: None }
    }

    /// Any replacement that needs no second server, sometimes in a part that is refactored too.
    pub fn replacement(dice: &mut Dice) -> Self {
        use Replacement::*;
        let replacement = dice.weighted(&[
            (6, Tenant),
            (3, BlueGreen),
            (4, RotationByName),
            (1, RotationByModule),
            (1, RotationByKey),
            (2, RotationByKeepers),
            (2, LookAlike),
        ]);
        let companions = replacement.companions();
        let refactoring = (!companions.is_empty() && dice.percent(35)).then(|| dice.pick(companions));
        Self { refactoring, edited: refactoring.is_some() && dice.percent(20), replacement: Some(replacement) }
    }
}

impl Replacement {
    /// The refactorings under which it still leaves its trace.
    fn companions(self) -> &'static [Refactoring] {
        use Refactoring::*;
        match self {
            Self::Tenant => &[Rename, Wrap, Unwrap, CountToForEach, Shift],
            Self::RotationByName | Self::RotationByKeepers => &[Rename, Wrap, Unwrap, CountToForEach],
            Self::BlueGreen | Self::RotationByModule | Self::RotationByKey | Self::LookAlike | Self::OtherServer => &[],
        }
    }
}

impl fmt::Display for Refactoring {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Rename => "rename",
            Self::Wrap => "wrap in a module",
            Self::Unwrap => "unwrap",
            Self::CountToForEach => "count to for_each",
            Self::Shift => "list shift",
        })
    }
}

impl fmt::Display for Replacement {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Tenant => "one tenant leaves and another joins",
            Self::BlueGreen => "blue/green",
            Self::RotationByName => "rotation by name",
            Self::RotationByModule => "rotation by module name",
            Self::RotationByKey => "rotation by key",
            Self::RotationByKeepers => "rotation by keepers",
            Self::LookAlike => "unrelated look-alike",
            Self::OtherServer => "same names on another server",
        })
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let steps = [
            self.refactoring.map(|refactoring| refactoring.to_string()),
            self.edited.then(|| "settings edited".to_owned()),
            self.replacement.map(|replacement| replacement.to_string()),
        ];
        let steps: Vec<_> = steps.into_iter().flatten().collect();
        formatter.pad(&if steps.is_empty() { "untouched".to_owned() } else { steps.join(", ") })
    }
}
