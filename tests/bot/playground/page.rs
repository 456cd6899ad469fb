//! The page in headless Chromium. Run these with `cargo test --test bot -- --ignored playground`.

use super::browser::{Browser, Key, VIEWPORT_WIDTH};
use super::server::Server;
use super::{ADA, BOB, SAKURA};

const MARKUP: &str = "<img src=x onerror=alert(1)> **\"&";

async fn open_page() -> (Server, Browser) {
    let server = Server::start(0).await.unwrap();
    let mut browser = Browser::open(&server.url).await;
    browser.wait_for_element("#channels button", "#club").await;
    (server, browser)
}

/// Also asserts that nothing overflows the viewport horizontally.
async fn close_page(server: Server, mut browser: Browser) {
    let script = "Math.max(document.documentElement.scrollWidth, scroller.scrollWidth)";
    assert_eq!(browser.evaluate_script(script).await, VIEWPORT_WIDTH);
    browser.close().await;
    server.stop().await.unwrap();
}

async fn run_command(browser: &mut Browser, text: &str) {
    browser.click_element("#command", "").await;
    browser.type_text(text).await;
    browser.press_key(Key::Enter).await;
    browser.wait_for_element(".invocation", text).await;
}

async fn select_member(browser: &mut Browser, member_index: usize) {
    let script = format!("member.selectedIndex = {member_index}; member.onchange()");
    browser.evaluate_script(&script).await;
}

/// Presses Tab until the focused element contains `text`.
async fn tab_to_element(browser: &mut Browser, text: &str) {
    let script = format!(
        "document.activeElement.matches('button') && document.activeElement.innerText.includes({text:?})"
    );
    for _ in 0..40 {
        if browser.evaluate_script(&script).await == true {
            return;
        }
        browser.press_key(Key::Tab).await;
    }
    panic!("Tab does not reach {text:?}");
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_game_can_be_played_with_only_the_keyboard() {
    let (server, mut browser) = open_page().await;
    browser.save_screenshot("start").await;
    browser.type_text("/nim pla").await;
    browser.wait_for_element("[role=option]", "/nim play").await;
    browser.press_key(Key::Enter).await;
    browser.wait_for_element("[role=option]", "opponent:").await;
    browser.save_screenshot("options").await;
    browser.type_text("position:5 6 9 fir").await;
    browser.press_key(Key::Tab).await;
    browser.wait_until("command.value.endsWith('first:') && suggestions.children.length").await;
    browser.press_key(Key::Escape).await;
    browser.type_text("me").await;
    browser.press_key(Key::Enter).await;
    browser.wait_for_element("article", "(5, 6, 9)").await;
    browser.save_screenshot("board").await;

    tab_to_element(&mut browser, "Take from C").await;
    browser.press_key(Key::Enter).await;
    browser.press_key(Key::ArrowDown).await;
    browser.wait_for_element(":focus", "(5, 6, 7)").await;
    browser.save_screenshot("menu").await;
    browser.press_key(Key::Enter).await;
    browser.wait_for_element("article", "Ada took 2 from C").await;
    browser.wait_until("document.activeElement.closest('article')").await;

    tab_to_element(&mut browser, "Type a move").await;
    browser.press_key(Key::Enter).await;
    browser.wait_until("document.activeElement.matches('dialog input')").await;
    browser.type_text("Z 99").await;
    browser.save_screenshot("modal").await;
    browser.press_key(Key::Enter).await;
    browser.wait_for_element("article header", "Only you can see this").await;
    close_page(server, browser).await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn two_members_play_until_the_clock_runs_out() {
    let (server, mut browser) = open_page().await;
    run_command(&mut browser, "/nim play opponent:さくら position:3 5 9 first:me").await;
    run_command(&mut browser, "/nim privacy").await;
    select_member(&mut browser, SAKURA).await;
    browser.wait_for_element("#composer button", "送信").await;
    assert!(!browser.has_element("article", "/nim privacy").await);
    browser.click_element("article button", "Accept").await;
    browser.wait_for_element("article", "@Ada to move").await;
    run_command(&mut browser, "/nim ルール").await;
    browser.wait_for_element("article header", "あなただけ").await;
    browser.save_screenshot("japanese").await;

    select_member(&mut browser, ADA).await;
    browser.click_element("article button", "Type a move").await;
    browser.wait_for_element("dialog input", "").await;
    browser.type_text("A 1").await;
    browser.click_element("dialog button", "Submit").await;
    browser.wait_for_element("article", "Ada took 1 from A").await;
    browser.click_element("#clock", "").await;
    browser.click_element("#clock-steps button", "1 hour").await;
    browser.wait_for_element("article", "さくら ran out of time").await;
    close_page(server, browser).await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn charts_are_shown_and_files_are_downloaded() {
    let (server, mut browser) = open_page().await;
    run_command(&mut browser, "/nim analyze 3 5 9").await;
    browser.click_element("article button", "P-positions").await;
    browser.wait_until("document.querySelector('article img')?.naturalWidth > 100").await;
    browser.save_screenshot("chart").await;

    run_command(&mut browser, "/nim privacy").await;
    browser.click_element("article button", "Export my data").await;
    browser.click_element("a.file", ".json").await;
    let name = browser.evaluate_script("document.querySelector('a.file').download").await;
    let export = browser.read_download(name.as_str().unwrap()).await;
    assert!(serde_json::from_str::<serde_json::Value>(&export).unwrap().is_object(), "{export}");
    close_page(server, browser).await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_tournament_has_a_thread_and_its_name_stays_text() {
    let (server, mut browser) = open_page().await;
    run_command(&mut browser, &format!("/nim tournament open name:{MARKUP}")).await;
    browser.wait_for_element("article h3", MARKUP).await;
    browser.click_element("article button", "Join").await;
    browser.wait_for_element("article li", "Ada").await;
    select_member(&mut browser, BOB).await;
    browser.click_element("article button", "Join").await;
    browser.wait_for_element("article li", "Bob").await;

    select_member(&mut browser, ADA).await;
    browser.wait_for_element(".invocation", MARKUP).await;
    browser.click_element("#command", "").await;
    browser.type_text("/nim tournament standings tournament:").await;
    browser.wait_for_element("[role=option]", MARKUP).await;
    browser.save_screenshot("autocomplete").await;
    browser.press_key(Key::Escape).await;
    browser.click_element("article button", "Start").await;
    browser.click_element("a.thread", MARKUP).await;
    browser.wait_for_element("#channels [aria-current=true]", MARKUP).await;
    browser.wait_for_element("article button", "Ready").await;
    browser.save_screenshot("thread").await;
    assert!(!browser.has_element("img", "").await);
    close_page(server, browser).await;
}
