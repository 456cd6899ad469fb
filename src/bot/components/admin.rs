//! The buttons of `/nim-admin`.

use serde::{Deserialize, Serialize};

use super::Component;
use crate::domain::AdminAction;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AdminComponent {
    /// With the operation's subject: a match, a user or a season.
    #[serde(rename = "enforce")]
    Confirm(AdminAction, Option<i64>),
    /// With the season and the part.
    ExportSeason(u32, u32),
    /// With the page.
    Log(u32),
}

impl Component for AdminComponent {}
