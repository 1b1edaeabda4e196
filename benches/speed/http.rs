//! Just enough of an HTTP client to load a server from one thread, which a blocking library
//! cannot do: sending a request and reading its reply are separate steps.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

pub const TOKEN: &str = "a-token-for-the-benchmark";

pub struct Request(Vec<u8>);

impl Request {
    pub fn get(path: &str) -> Self {
        Self(format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").into())
    }

    /// The body is JSON if it begins with a bracket, and otherwise CSV.
    pub fn write(method: &str, path: &str, body: impl AsRef<[u8]>) -> Self {
        Self::with_key(TOKEN, method, path, body)
    }

    pub fn with_key(key: &str, method: &str, path: &str, body: impl AsRef<[u8]>) -> Self {
        let body = body.as_ref();
        let kind = if matches!(body, [b'[' | b'{', ..]) { "application/json" } else { "text/csv" };
        let head = format!(
            "{method} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {key}\r\n\
             Content-Type: {kind}\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        Self([head.as_bytes(), body].concat())
    }
}

pub struct Connection {
    stream: BufReader<TcpStream>,
    line: String,
    body: Vec<u8>,
}

impl Connection {
    pub fn open(address: SocketAddr) -> Result<Self> {
        let stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(Duration::from_secs(120)))?;
        let stream = BufReader::with_capacity(1 << 16, stream);
        Ok(Self { stream, line: String::new(), body: Vec::new() })
    }

    pub fn ask(&mut self, request: &Request) -> Result<&[u8]> {
        self.send(request)?;
        self.reply()
    }

    pub fn send(&mut self, request: &Request) -> Result<()> {
        Ok(self.stream.get_mut().write_all(&request.0)?)
    }

    /// The body of the next reply, which must be a success.
    pub fn reply(&mut self) -> Result<&[u8]> {
        let (status, length) = self.head()?;
        self.body.clear();
        match length {
            Some(length) => self.read_body(length)?,
            None => while self.read_chunk()? > 0 {},
        }
        ensure!(status < 300, "status {status}: {:.200}", String::from_utf8_lossy(&self.body));
        Ok(&self.body)
    }

    /// Starts a reply that does not end, to be read by the [chunk](Self::chunk).
    pub fn follow(&mut self, path: &str) -> Result<()> {
        self.send(&Request::get(path))?;
        let (status, _) = self.head()?;
        ensure!(status == 200, "{path} has status {status}");
        Ok(())
    }

    pub fn chunk(&mut self) -> Result<&[u8]> {
        self.body.clear();
        ensure!(self.read_chunk()? > 0, "the stream has ended");
        Ok(&self.body)
    }

    /// The status, and the length of the body unless it comes in chunks.
    fn head(&mut self) -> Result<(u16, Option<u64>)> {
        let status = self.line()?.split(' ').nth(1).context("the reply has no status")?.parse()?;
        let mut length = Some(0);
        while let Some((name, value)) = self.line()?.split_once(": ") {
            match name {
                "content-length" => length = Some(value.parse()?),
                "transfer-encoding" => length = None,
                _ => {}
            }
        }
        Ok((status, length))
    }

    fn read_chunk(&mut self) -> Result<u64> {
        let length = u64::from_str_radix(self.line()?, 16)?;
        self.read_body(length)?;
        self.line()?;
        Ok(length)
    }

    fn read_body(&mut self, length: u64) -> Result<()> {
        let read = self.stream.by_ref().take(length).read_to_end(&mut self.body)?;
        ensure!(read as u64 == length, "the reply is cut short");
        Ok(())
    }

    fn line(&mut self) -> Result<&str> {
        self.line.clear();
        ensure!(self.stream.read_line(&mut self.line)? > 0, "the server has closed the connection");
        Ok(self.line.trim_end())
    }
}
