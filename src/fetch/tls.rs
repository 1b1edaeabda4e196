//! Secures a connection, trusting the system's authorities and the certificates that the user names.
//!
//! ureq's own TLS takes authorities only, and so refuses most self-signed certificates: OpenSSL
//! marks its ones as authorities, and PC²'s names no host.

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::{env, fmt};

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{
    CertificateError, ClientConfig, ClientConnection, DigitallySignedStruct, RootCertStore,
    SignatureScheme, StreamOwned,
};
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, LazyBuffers, NextTimeout, Transport, TransportAdapter,
};

use crate::base::InputError;

const NAME_A_CERTIFICATE: &str = "set UPSOLVE_CERTIFICATE to a PEM file that holds the server's \
                                  certificate, or that of the authority that signed it";

/// A fault that trying again will not mend comes as an [`InputError`] in [`ureq::Error::Other`].
#[derive(Debug)]
pub struct Tls;

impl<Plain: Transport> Connector<Plain> for Tls {
    type Out = Box<dyn Transport>;

    fn connect(
        &self,
        details: &ConnectionDetails<'_>,
        plain: Option<Plain>,
    ) -> Result<Option<Self::Out>, ureq::Error> {
        let plain = match plain.map(Transport::boxed) {
            Some(plain) if details.needs_tls() => plain,
            other => return Ok(other),
        };
        let host = details.uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let host = ServerName::try_from(host.to_owned()).map_err(|_| ureq::Error::HostNotFound)?;
        let config = config().map_err(|error| ureq::Error::Other(error.into()))?;
        let mut session = ClientConnection::new(config.into(), host).map_err(io::Error::other)?;
        let mut socket = TransportAdapter::new(plain, details.current_time.clone());
        socket.set_timeout(details.timeout);
        session.complete_io(&mut socket).map_err(failed_handshake)?;
        let sizes = details.config;
        Ok(Some(Box::new(Secured {
            stream: StreamOwned::new(session, socket),
            buffers: LazyBuffers::new(sizes.input_buffer_size(), sizes.output_buffer_size()),
        })))
    }
}

fn failed_handshake(error: io::Error) -> ureq::Error {
    let untrusted = |cause: &dyn fmt::Display| {
        let cause = format_args!("the server's certificate is not trusted ({cause})");
        InputError::new(cause, NAME_A_CERTIFICATE)
    };
    let refusal = match error.downcast::<rustls::Error>() {
        Ok(rustls::Error::InvalidCertificate(CertificateError::Other(cause))) => untrusted(&cause),
        Ok(rustls::Error::InvalidCertificate(cause)) => untrusted(&cause),
        Ok(cause) => InputError::new(
            format_args!("no secure connection can be made ({cause})"),
            "check the URL's port, and whether it should begin with http://",
        ),
        Err(of_network) => return of_network.into(),
    };
    ureq::Error::Other(refusal.into())
}

fn config() -> Result<ClientConfig, InputError> {
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but is the provider built in"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let file = env::var_os("UPSOLVE_CERTIFICATE").filter(|path| !path.is_empty());
    let named = file.map_or(Ok(Vec::new()), |path| certificates_in(path.as_ref()))?;
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    roots.add_parsable_certificates(named.clone());
    let usual = WebPkiServerVerifier::builder_with_provider(roots.into(), provider.clone());
    let usual = usual.build().map_err(|_| {
        InputError::new(
            "this machine has no store of trusted certificates",
            format_args!(
                "install one, such as the package ca-certificates, or {NAME_A_CERTIFICATE}"
            ),
        )
    })?;
    Ok(ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .expect("ring has ciphers for each version")
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(Trust { named, usual }))
        .with_no_client_auth())
}

fn certificates_in(path: &Path) -> Result<Vec<CertificateDer<'static>>, InputError> {
    match CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(found) if found.is_empty() => Err("it holds no certificate".to_owned()),
        read => read.map_err(|error| error.to_string()),
    }
    .map_err(|cause| InputError::new(cause, NAME_A_CERTIFICATE).at(path.display()))
}

/// A named certificate passes as it is. Its server must still prove that it has the key.
#[derive(Debug)]
struct Trust {
    named: Vec<CertificateDer<'static>>,
    usual: Arc<WebPkiServerVerifier>,
}

impl ServerCertVerifier for Trust {
    fn verify_server_cert(
        &self,
        shown: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if self.named.contains(shown) {
            return Ok(ServerCertVerified::assertion());
        }
        self.usual.verify_server_cert(shown, chain, host, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        shown: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.usual.verify_tls12_signature(message, shown, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        shown: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.usual.verify_tls13_signature(message, shown, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.usual.supported_verify_schemes()
    }
}

struct Secured {
    stream: StreamOwned<ClientConnection, TransportAdapter>,
    buffers: LazyBuffers,
}

impl fmt::Debug for Secured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stream.conn.fmt(f)
    }
}

impl Transport for Secured {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, length: usize, timeout: NextTimeout) -> Result<(), ureq::Error> {
        self.stream.sock.set_timeout(timeout);
        self.stream.write_all(&self.buffers.output()[..length])?;
        Ok(self.stream.flush()?)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, ureq::Error> {
        self.stream.sock.set_timeout(timeout);
        let length = self.stream.read(self.buffers.input_append_buf())?;
        self.buffers.input_appended(length);
        Ok(length > 0)
    }

    fn is_open(&mut self) -> bool {
        self.stream.sock.get_mut().is_open()
    }

    fn is_tls(&self) -> bool {
        true
    }
}
