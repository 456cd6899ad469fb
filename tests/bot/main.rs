//! The bot, through serenity, against a mock Discord; and the command line.

mod admin;
mod analysis;
mod cli;
mod daily_post;
mod discord;
mod faults;
mod gallery;
mod harness;
mod leaderboards;
mod lessons;
mod manual;
mod matches;
mod monkey;
mod operating;
mod playground;
mod privacy;
mod process;
mod puzzles;
mod released;
mod screens;
mod tournaments;
