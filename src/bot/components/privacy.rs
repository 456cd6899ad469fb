//! The buttons of `/nim privacy`.

use serde::{Deserialize, Serialize};

use super::Component;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PrivacyComponent {
    Export,
    RefuseChallenges(bool),
    Erase,
    #[serde(rename = "erase_sure")]
    ConfirmErase,
}

impl Component for PrivacyComponent {}
