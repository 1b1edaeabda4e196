//! The secret that every write must carry.

use std::io::{self, Write};
use std::path::Path;
use std::{env, fs};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use ring::hmac;
use subtle::ConstantTimeEq;
use tempfile::NamedTempFile;

use crate::base::{InputError, text};
use crate::practice::Practice;
use crate::season::ClubTeam;

/// It has no `Debug` or `Display`, so it cannot slip into a message.
pub struct Token(String);

impl Token {
    pub const VARIABLE: &str = "UPSOLVE_TOKEN";

    pub fn random() -> io::Result<Self> {
        let mut bytes = [0; 24];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self(BASE64_URL_SAFE_NO_PAD.encode(bytes)))
    }

    /// A secret for the commands beside one run of a server. It tells where that had its token from.
    pub fn for_commands(is_from_environment: bool) -> io::Result<Self> {
        Ok(Self(format!(
            "{}.{}",
            if is_from_environment { Self::VARIABLE } else { "file" },
            Self::random()?.0
        )))
    }

    pub fn from_environment() -> Result<Option<Self>, InputError> {
        let text = env::var_os(Self::VARIABLE);
        let token = text.map(|text| Self::parse(&text.to_string_lossy()));
        token.transpose().map_err(|error| error.at(Self::VARIABLE))
    }

    /// Makes the file if there is none. Either way, only its owner can read it afterwards.
    pub fn from_file(path: &Path) -> Result<Self, InputError> {
        let bytes = read_private(path).or_else(|error| match error.kind() {
            io::ErrorKind::NotFound => Self::random()?.save(path).and_then(|()| fs::read(path)),
            _ => Err(error),
        });
        let remedy = format_args!("check its permissions, or set {}", Self::VARIABLE);
        let bytes = bytes.map_err(|error| InputError::new(error, remedy));
        let token = bytes.and_then(|bytes| Self::parse(&text::decode(&bytes)));
        token.map_err(|error| error.at(path.display()))
    }

    fn parse(text: &str) -> Result<Self, InputError> {
        let text = text.trim();
        if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(InputError::new(
                "the token is empty, or holds spaces or other than ASCII",
                "write a long random word, or remove it to have one made",
            ));
        }
        Ok(Self(text.to_owned()))
    }

    /// A temporary file is its owner's alone from the start, and appears whole or not at all.
    fn written_beside(&self, path: &Path) -> io::Result<NamedTempFile> {
        let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        writeln!(file, "{}", self.0)?;
        file.as_file().sync_all()?;
        Ok(file)
    }

    fn save(&self, path: &Path) -> io::Result<()> {
        Ok(self.written_beside(path)?.persist_noclobber(path).map(drop)?)
    }

    pub fn replace_file(&self, path: &Path) -> io::Result<()> {
        Ok(self.written_beside(path)?.persist(path).map(drop)?)
    }

    /// The key of a practice's coach. Being derived, it is in no database, and a new token ends it.
    pub fn coach_key(&self, practice: &Practice) -> Self {
        Self(format!("{}.{}", practice.id, self.derived("coach", practice, 18)))
    }

    /// What a practice's links carry, so that they show its results even while it is guarded.
    pub fn pass(&self, practice: &Practice) -> Self {
        Self(self.derived("pass", practice, 9))
    }

    /// What the addresses of a practice's pictures and samples carry. Teams learn it at the start.
    pub fn file_pass(&self, practice: &Practice) -> Self {
        Self(self.derived("files", practice, 18))
    }

    /// The key of the club's coach, who runs the season and all of its practices.
    pub fn club_key(&self) -> Self {
        Self(self.signed("club", 18))
    }

    pub fn team_key(&self, team: &ClubTeam) -> Self {
        Self(self.signed(&format!("team {}", team.seed), 18))
    }

    /// For a team in one contest.
    pub(super) fn guest_key(&self, practice: &Practice, team: usize) -> Self {
        Self(self.derived(&format!("guest team {}", practice.key_seed(team)), practice, 18))
    }

    /// It ends with the team's key.
    pub(super) fn team_pass(&self, practice: &Practice, key: &Self) -> Self {
        Self(self.derived(&format!("pass {}", key.0), practice, 9))
    }

    fn derived(&self, role: &str, practice: &Practice, bytes: usize) -> String {
        self.signed(&format!("{role} {} {}", practice.id, practice.created.as_second()), bytes)
    }

    fn signed(&self, purpose: &str, bytes: usize) -> String {
        let tag =
            hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, self.0.as_bytes()), purpose.as_bytes());
        BASE64_URL_SAFE_NO_PAD.encode(&tag.as_ref()[..bytes])
    }

    /// Only for its owner's eyes, or for the server that it belongs to.
    pub fn reveal(&self) -> &str {
        &self.0
    }

    pub fn is(&self, given: &str) -> bool {
        given.as_bytes().ct_eq(self.0.as_bytes()).into()
    }
}

fn read_private(path: &Path) -> io::Result<Vec<u8>> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        if fs::metadata(path)?.permissions().mode() & 0o077 != 0 {
            fs::set_permissions(path, fs::Permissions::from_mode(0o600))?;
        }
    }
    fs::read(path)
}
