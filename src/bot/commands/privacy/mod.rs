//! `/nim privacy`.

pub mod views;

use self::views::{render_erase_prompt, render_privacy, render_user_export};
use super::context::{Context, Reply};
use crate::bot::components::PrivacyComponent;
use crate::discord::Message;
use crate::i18n::t;
use crate::service::Result;

commands! {
    "nim privacy" => Privacy {} Private;
}

impl Context<'_> {
    pub(super) async fn handle_privacy_command(&self, command: Command) -> Result<Reply> {
        let Command::Privacy {} = command;
        self.show_privacy().await
    }

    pub(super) async fn handle_privacy_component(
        &self,
        component: PrivacyComponent,
    ) -> Result<Reply> {
        let Self { service, caller, language, .. } = *self;
        match component {
            PrivacyComponent::Export => {
                let (json, worker) = service.export_user_data(caller).await?;
                let message = worker.run_task(move |_| render_user_export(language, json)).await?;
                Ok(Reply { worker: Some(worker), ..Reply::new_private(message) })
            }
            PrivacyComponent::RefuseChallenges(refuses) => {
                service.set_refuses_challenges(caller, refuses).await?;
                self.show_privacy().await
            }
            PrivacyComponent::Erase => self.reply_privately(render_erase_prompt(language)),
            PrivacyComponent::ConfirmErase => {
                service.erase_user(caller.user_id()).await?;
                self.reply_privately(Message::new(t!(language, "privacy-erased")))
            }
        }
    }

    async fn show_privacy(&self) -> Result<Reply> {
        self.reply_privately(render_privacy(
            self.language,
            self.service.get_preferences(self.caller).await?,
        ))
    }
}
