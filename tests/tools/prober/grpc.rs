//! Blocking gRPC calls over a Unix socket.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use bytes::{BufMut, Bytes};
use h2::RecvStream;
use h2::client::{ResponseFuture, SendRequest};
use prost::Message;
use tokio::net::UnixStream;
use tokio::runtime::{Builder, Runtime};

/// Far above the slowest honest answer, so that a busy machine gives the same table.
const PATIENCE: Duration = Duration::from_secs(90);
/// A flag for compression, and the length.
const FRAME_HEADER: usize = 5;

pub struct Channel {
    runtime: Runtime,
    sender: SendRequest<Bytes>,
}

impl Channel {
    pub fn connect(socket: &Path) -> Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let sender = runtime.block_on(async {
            let (sender, connection) = h2::client::handshake(UnixStream::connect(socket).await?).await?;
            tokio::spawn(connection);
            anyhow::Ok(sender)
        })?;
        Ok(Self { runtime, sender })
    }

    /// Nothing if the server declines the call, as it does for a method that it lacks.
    pub fn call<Reply: Message + Default>(&self, method: &str, request: &impl Message) -> Result<Option<Reply>> {
        let exchange = async { read(self.send(method, request).await?.await?.into_body()).await };
        let frame = self.runtime.block_on(async { tokio::time::timeout(PATIENCE, exchange).await })??;
        Ok(frame.get(FRAME_HEADER..).map(Reply::decode).transpose()?)
    }

    /// Reads a stream in the background, and drops what it says.
    pub fn drain(&self, method: &str) -> Result<()> {
        let response = self.runtime.block_on(self.send(method, &()))?;
        self.runtime.spawn(async { read(response.await?.into_body()).await });
        Ok(())
    }

    async fn send(&self, method: &str, message: &impl Message) -> Result<ResponseFuture> {
        let request = http::Request::post(format!("http://localhost/{method}"))
            .header("content-type", "application/grpc")
            .header("te", "trailers");
        let mut frame = vec![0];
        frame.put_u32(message.encoded_len().try_into()?);
        message.encode(&mut frame)?;
        let (response, mut body) = self.sender.clone().ready().await?.send_request(request.body(())?, false)?;
        body.send_data(frame.into(), true)?;
        Ok(response)
    }
}

async fn read(mut body: RecvStream) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while let Some(chunk) = body.data().await.transpose()? {
        body.flow_control().release_capacity(chunk.len())?;
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}
