//! Prepares the build for sqlx's macros.

fn main() {
    // `migrate!` cannot detect a new file by itself.
    println!("cargo::rerun-if-changed=migrations");

    // Each query macro parses `.env`, and its error quotes the line, which may hold the token. So
    // this check reruns whenever a source changes.
    for input in ["src", "locales", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={input}");
    }
    if dotenvy::from_path_iter(".env").is_ok_and(|mut lines| lines.any(|line| line.is_err())) {
        println!(
            "cargo::error=sqlx cannot parse .env. Save it as UTF-8 without a byte order mark, \
             and put quotes around any value with spaces"
        );
    }
}
