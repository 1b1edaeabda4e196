//! Where a contest comes from: folders, archives and URLs; and files that are no contest.

use std::fs;
use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rcgen::{BasicConstraints, Certificate, CertificateParams, IsCa, Issuer, KeyPair};
use serde_json::json;

use crate::clics::{PACKAGE, event, feed, judged, rows};
use crate::support::{Ran, refused};

fn small_feed() -> String {
    feed(&[judged(1, "x", 10, "AC")])
}

pub fn zipped(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn oversized(path: &std::path::Path) {
    fs::File::create(path).unwrap().set_len(600 << 20).unwrap();
}

#[test]
fn a_zipped_package_is_read_with_or_without_a_top_folder() {
    for top in ["", "spring/", "2024\\spring\\"] {
        let files = fs::read_dir(PACKAGE).unwrap().map(Result::unwrap).map(|entry| {
            (format!("{top}{}", entry.file_name().display()), fs::read(entry.path()).unwrap())
        });
        let litter = ("__MACOSX/._teams.json".to_owned(), vec![0]);
        assert_eq!(rows(&[], zipped(files.chain([litter]))), rows(&[PACKAGE], ""));
    }
}

#[test]
fn a_folder_or_zip_with_one_contest_in_it_is_that_contest() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_str().unwrap();
    assert!(refused(&["timeline", path], "").contains("no contest"));
    fs::write(folder.path().join("spring.ndjson"), small_feed()).unwrap();
    fs::write(folder.path().join("README"), "Our contest").unwrap();
    fs::create_dir(folder.path().join("submissions")).unwrap();
    oversized(&folder.path().join("logo.png"));
    assert_eq!(rows(&[path], "")[0], "X 1 10");

    fs::write(folder.path().join("autumn.html"), "").unwrap();
    assert!(refused(&["timeline", path], "").contains("\"autumn.html\", \"spring.ndjson\""));

    let zip = zipped([("a/spring.txt".into(), small_feed().into())]);
    assert_eq!(rows(&[], &zip)[0], "X 1 10");
    assert!(refused(&["timeline"], &zip[..zip.len() / 2]).contains("damaged"));
    assert!(refused(&["timeline"], zipped([("a.zip".into(), zip)])).contains("inside an archive"));
}

#[test]
fn an_oversized_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("event-feed.ndjson");
    oversized(&file);
    for path in [&file, folder.path()] {
        assert!(refused(&["timeline", path.to_str().unwrap()], "").contains("512 MiB"));
    }
}

#[test]
fn what_is_no_contest_is_named() {
    let part = |name| fs::read(format!("{PACKAGE}/{name}")).unwrap();
    for (bytes, what) in [
        (&b""[..], "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"%PDF-1.7", "PDF"),
        (b"\x89PNG\r\n", "PNG"),
        (b"\x1f\x8b\x08", "gzip"),
        (&[0; 99], "binary"),
        (b"{\"a\": [1,", "broken"),
        (b"{\"a\": 1}", "not a contest"),
        (b"[]", "not a contest"),
        (&[b'['; 100_000], "broken"),
        (b"results\t1\n7\t1\tGold\t3\t200\t90\n", "results.tsv"),
        (br#"{"contest_name": "Cup"}"#, "settings of an XCPCIO"),
        (br#"[{"team_id": 1, "problem_id": 0, "timestamp": 5}]"#, "runs of an XCPCIO"),
        (&part("teams.json"), "teams of a CLICS"),
        (&part("submissions.json"), "submissions of a CLICS"),
        (&part("contest.yaml"), "settings of a CLICS"),
        (&zipped([("[Content_Types].xml".into(), vec![])]), "not a workbook"),
    ] {
        let message = refused(&["timeline"], bytes);
        assert!(message.contains(what), "{what}: {message}");
    }
}

/// A request's head in lower case, or as much of it as came.
pub fn head_of(stream: impl Read) -> String {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    lines.take_while(|line| !line.is_empty()).collect::<String>().to_lowercase()
}

/// Answers one request on loopback. Returns the port, and the request's head in lower case.
fn serve(answer: impl FnOnce(&mut TcpStream) + Send + 'static) -> (u16, JoinHandle<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let server = thread::spawn(move || {
        let mut stream = listener.accept().unwrap().0;
        let head = head_of(&stream);
        answer(&mut stream);
        head
    });
    (port, server)
}

fn reply(text: String) -> (u16, JoinHandle<String>) {
    serve(move |stream| stream.write_all(text.as_bytes()).unwrap())
}

/// Sends a reply without a length, and holds the connection until the client leaves.
fn reply_and_stay(body: String) -> u16 {
    let stay = move |stream: &mut TcpStream| {
        write!(stream, "HTTP/1.1 200 OK\r\n\r\n{body}").unwrap();
        let _ = std::io::copy(stream, &mut std::io::sink());
    };
    serve(stay).0
}

fn whole(body: &str) -> String {
    format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

fn fetch(login: &str, port: u16, timeout: &str) -> Ran {
    fetch_with(&format!("http://{login}127.0.0.1:{port}/feed"), &[("UPSOLVE_TIMEOUT", timeout)])
}

fn fetch_with(url: &str, variables: &[(&str, &str)]) -> Ran {
    run_with(&["timeline", "--format", "json", url], variables)
}

/// No proxy or certificate of this machine's environment has a say.
fn run_with(args: &[&str], variables: &[(&str, &str)]) -> Ran {
    let output = assert_cmd::cargo_bin_cmd!("upsolve")
        .args(args)
        .env_clear()
        .envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)))
        .envs(variables.iter().copied())
        .env("UPSOLVE_PASSWORD", "hunter/2")
        .timeout(Duration::from_secs(120))
        .output()
        .unwrap();
    let ran = Ran {
        code: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    };
    assert!(!ran.stderr.contains("hunter"), "{}", ran.stderr);
    ran
}

#[track_caller]
fn assert_read(ran: &Ran) {
    assert!(ran.code == 0 && ran.stdout.contains("\"X\""), "{}", ran.stderr);
}

#[track_caller]
fn assert_refused(ran: &Ran, cause: &str) {
    assert!(ran.code == 1 && ran.stderr.contains(cause), "{}", ran.stderr);
}

/// "coach:hunter/2" in Base64, in lower case.
const CREDENTIALS: &str = "authorization: basic y29hy2g6ahvudgvylzi=";

#[test]
fn a_password_is_sent_only_where_the_url_names_a_user() {
    for (login, is_sent) in [("coach:hunter%2F2@", true), ("coach@", true), ("", false)] {
        let (port, server) = reply(whole(&small_feed()));
        assert_read(&fetch(login, port, "60"));
        assert_eq!(server.join().unwrap().contains(CREDENTIALS), is_sent);
    }
}

#[test]
fn a_password_follows_no_redirect_to_another_host() {
    for (host, follows) in [("127.0.0.1", true), ("localhost", false)] {
        let (port, target) = reply(whole(&small_feed()));
        let (port, _) = reply(format!(
            "HTTP/1.1 302 Found\r\nLocation: http://{host}:{port}/\r\nContent-Length: 0\r\n\r\n"
        ));
        assert_read(&fetch("coach@", port, "60"));
        assert_eq!(target.join().unwrap().contains("authorization"), follows);
    }
}

#[test]
fn a_failed_download_is_explained_without_the_password() {
    let cut = whole(&small_feed().repeat(2));
    for (answer, cause) in [
        ("HTTP/1.1 401 No\r\nContent-Length: 0\r\n\r\n", "UPSOLVE_PASSWORD"),
        ("HTTP/1.1 404 No\r\nContent-Length: 0\r\n\r\n", "status 404"),
        ("HTTP/1.1 200 OK\r\nContent-Length: 999999999999\r\n\r\n", "512 MiB"),
        (&cut[..cut.len() - small_feed().len()], "download failed"),
    ] {
        assert_refused(&fetch("coach:hunter2@", reply(answer.into()).0, "60"), cause);
    }
    let unused = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = unused.local_addr().unwrap().port();
    assert_refused(&fetch("coach:hunter/2@", port, "1"), "%2F");
    assert_refused(&fetch("coach:hunter2@", port, "0.2"), "too long");
    assert_refused(&fetch("", reply_and_stay("<table>\n".into()), "1"), "too long");
}

#[test]
fn an_open_feed_ends_at_its_last_event() {
    let last = event("state", json!({"end_of_updates": "2024-03-02T15:00:00Z"}));
    let ran = fetch("", reply_and_stay(last.clone() + &small_feed() + &last), "60");
    assert_read(&ran);
    assert_eq!(ran.stderr, "");
}

#[test]
fn an_open_feed_ends_when_it_goes_quiet() {
    let (keeping_alive, _) = serve(|stream| {
        write!(stream, "HTTP/1.1 200 OK\r\n\r\n{}", small_feed()).unwrap();
        while stream.write_all(b"\n").is_ok() {
            thread::sleep(Duration::from_millis(50));
        }
    });
    for port in [keeping_alive, reply_and_stay(small_feed())] {
        let ran = fetch("", port, "1");
        assert_read(&ran);
        assert!(ran.stderr.contains("sent no event"), "{}", ran.stderr);
    }
}

/// A download and a followed feed are both refused for this cause.
#[track_caller]
fn assert_both_refused(url: &str, variables: &[(&str, &str)], cause: &str) {
    assert_refused(&fetch_with(url, variables), cause);
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("upsolve.db");
    let practice = ["practice", "examples/scoreboard.html", "--listen", "127.0.0.1:0", "--db"];
    let args = [&practice[..], &[database.to_str().unwrap(), "--follow", url]].concat();
    assert_refused(&run_with(&args, variables), cause);
}

/// Answers every request on loopback, and returns the address.
pub fn serve_all(answer: impl Fn(TcpStream) + Send + 'static) -> std::net::SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || listener.incoming().flatten().for_each(answer));
    address
}

#[test]
fn a_wrong_contest_id_is_answered_with_the_right_ones() {
    let judge = serve_all(|mut stream| {
        let head = head_of(&stream);
        let answer = match head.starts_with("get /api/contests ") && head.contains(CREDENTIALS) {
            true => whole(r#"[{"id": "demo", "cid": 2}, {"id": "week-3"}]"#),
            false => "HTTP/1.1 404 No\r\nContent-Length: 0\r\n\r\n".to_owned(),
        };
        stream.write_all(answer.as_bytes()).unwrap();
    });
    let url = |path| format!("http://coach@{judge}/api/contests/{path}");
    assert_both_refused(&url("2/event-feed"), &[], r#"in the URL: "demo", "week-3""#);
    assert_both_refused(&url("demo/event-food"), &[], "status 404");
}

#[test]
fn plain_http_goes_through_its_own_proxy_only() {
    let (proxy, asked) = reply(whole(&small_feed()));
    let proxy = format!("http://127.0.0.1:{proxy}");
    let url = format!("http://127.0.0.1:{}/feed", reply(whole(&small_feed())).0);
    assert_read(&fetch_with(&url, &[("https_proxy", &proxy)]));
    assert!(!asked.is_finished());
    assert_read(&fetch_with(&url, &[("http_proxy", &proxy)]));
    assert!(asked.join().unwrap().starts_with(&format!("get {url} ")));
    assert_both_refused(&url, &[("all_proxy", "ftp://me:hunter2@127.0.0.1")], "all_proxy is not");
}

/// Serves a feed under this certificate, and returns its URL.
fn serve_securely(certificate: &Certificate, key: &KeyPair) -> String {
    #[allow(deprecated, reason = "it is the provider built in")]
    let provider = rustls::crypto::ring::default_provider();
    let key = provider.key_provider.load_private_key(key.serialize_der().try_into().unwrap());
    // This way takes a key that is not the certificate's.
    let identity = rustls::sign::CertifiedKey::new(vec![certificate.der().clone()], key.unwrap());
    let config = rustls::ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_cert_resolver(Arc::new(rustls::sign::SingleCertAndKey::from(identity)));
    let config = Arc::new(config);
    let judge = serve_all(move |socket| {
        let session = rustls::ServerConnection::new(config.clone()).unwrap();
        let mut stream = rustls::StreamOwned::new(session, socket);
        head_of(&mut stream);
        _ = stream.write_all(whole(&small_feed()).as_bytes());
    });
    format!("https://{judge}/feed")
}

#[test]
fn a_server_is_trusted_through_the_systems_store_or_a_named_certificate() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, pem: String| {
        fs::write(folder.path().join(name), pem).unwrap();
        folder.path().join(name).to_str().unwrap().to_owned()
    };
    // It names no host and is marked as an authority, as self-signed ones often are.
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let [campus_key, key] = [(); 2].map(|()| KeyPair::generate().unwrap());
    let [campus, own] = [&campus_key, &key].map(|key| authority.self_signed(key).unwrap());
    let issuer = Issuer::from_params(&authority, &campus_key);
    let issued = |host: &str| {
        let certificate = CertificateParams::new([host.to_owned()]).unwrap();
        serve_securely(&certificate.signed_by(&key, &issuer).unwrap(), &key)
    };
    let (campus_file, own_file) = (save("campus", campus.pem()), save("own", own.pem()));
    let nothing = save("nothing", String::new());
    // SSL_CERT_FILE stands in for the system's store.
    let trust = |store, named| [("SSL_CERT_FILE", store), ("UPSOLVE_CERTIFICATE", named)];

    let (signed, self_signed) = (issued("127.0.0.1"), serve_securely(&own, &key));
    assert_read(&fetch_with(&signed, &trust(&*campus_file, "")));
    assert_read(&fetch_with(&signed, &trust(&campus_file, &own_file)));
    assert_read(&fetch_with(&signed, &trust(&nothing, &campus_file)));
    assert_read(&fetch_with(&self_signed, &trust(&nothing, &own_file)));

    const REMEDY: &str = ")\nhelp: set UPSOLVE_CERTIFICATE";
    for (url, variables, cause) in [
        (&signed, trust(&own_file, ""), REMEDY),
        (&self_signed, trust(&nothing, &campus_file), REMEDY),
        (&issued("another.invalid"), trust(&nothing, &campus_file), "not valid for name"),
        (&serve_securely(&own, &campus_key), trust(&nothing, &own_file), "BadSignature"),
        (&signed, trust(&nothing, ""), "no store of trusted certificates"),
        (&signed, trust(&campus_file, &nothing), "nothing: it holds no certificate"),
    ] {
        assert_both_refused(url, &variables, cause);
    }
}
