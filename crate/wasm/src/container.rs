//! Bindings for the container stage.

use serde::Serialize;
use tsify::{Ts, Tsify};
use vera_binding::{Throws, from_js, source, to_js};
use vera_job::readings;
use vera_model::video::Aperture;
use vera_read::container::{
    ColourTags, Container, Demuxed, MendedHeader, Packet, Playback, Probe, ProbedPicture, Reader,
};
use wasm_bindgen::prelude::*;

/// The tracks that a player plays.
#[derive(Serialize, Tsify)]
pub struct MainTracks {
    video: Option<MainPicture>,
    audio: Option<Playback>,
}

#[derive(Serialize, Tsify)]
pub struct MainPicture {
    playback: Playback,
    /// As displayed.
    width: u32,
    height: u32,
    aperture: Option<Aperture>,
    rotation: u16,
    flip: bool,
}

#[wasm_bindgen]
pub struct ContainerReader {
    file: web_sys::Blob,
    reader: Reader,
}

#[wasm_bindgen]
impl ContainerReader {
    /// Throws for a file that no demuxer must be given.
    #[wasm_bindgen(constructor)]
    pub fn new(file: web_sys::Blob) -> Throws<ContainerReader> {
        Ok(Self { reader: Reader::new(&mut source::open(&file))?, file })
    }

    #[wasm_bindgen(js_name = mendedHeader)]
    pub fn mended_header(&self) -> Throws<Option<Ts<MendedHeader>>> {
        self.reader.mended_header.as_ref().map(to_js).transpose()
    }

    /// Whether FFmpeg must be asked too.
    pub fn demuxed(&mut self, demuxed: &Ts<Demuxed>) -> Throws<bool> {
        Ok(self.reader.demuxed(from_js(demuxed)?))
    }

    /// Whether every packet must follow.
    pub fn probed(&mut self, probe: &Ts<Probe>) -> Throws<bool> {
        self.reader.probed(from_js(probe)?)?;
        Ok(self.reader.scan().is_some())
    }

    #[wasm_bindgen(js_name = lacksFfmpeg)]
    pub fn lacks_ffmpeg(&self) -> Throws<()> {
        Ok(self.reader.lacks_ffmpeg()?)
    }

    pub fn packet(&mut self, facts: &[f64]) -> Throws<()> {
        Ok(self.reader.scan().map_or(Ok(()), |scan| scan.push(&Packet::of_facts(facts)))?)
    }

    /// The streams whose first frame must be decoded.
    pub fn scanned(&mut self, has_failed: bool) -> Vec<usize> {
        self.reader.scan().map_or(Vec::new(), |scan| scan.ended(has_failed))
    }

    #[wasm_bindgen(js_name = firstFrame)]
    pub fn first_frame(&mut self, stream: usize, pts: f64) {
        self.reader.scan().into_iter().for_each(|scan| scan.first_frame(stream, pts));
    }

    pub fn finish(self) -> Throws<Vec<u8>> {
        Ok(readings::encode(&self.reader.finish(&mut source::open(&self.file))?))
    }
}

#[wasm_bindgen(js_name = mainTracks)]
pub fn main_tracks(output: &[u8]) -> Throws<Ts<MainTracks>> {
    let Container { video, audio, .. } = readings::decode(output)?;
    let video = video.into_iter().next().map(|track| {
        let (width, height) = track.displayed_size();
        MainPicture {
            width,
            height,
            aperture: track.aperture,
            rotation: track.rotation,
            flip: track.flip,
            playback: track.playback,
        }
    });
    to_js(&MainTracks { video, audio: audio.into_iter().next().map(|track| track.playback) })
}

/// The picture, if its first frame has more to say than its container.
#[wasm_bindgen(js_name = pictureWithFrameHeader)]
pub fn picture_with_frame_header(output: &[u8]) -> Throws<Option<Ts<Playback>>> {
    let Container { video, .. } = readings::decode(output)?;
    video.first().map(|track| &track.playback).filter(|it| it.codec.needs_frame_header()).map(to_js).transpose()
}

#[wasm_bindgen(js_name = withFrameHeader)]
pub fn with_frame_header(output: &[u8], frame: &[u8]) -> Throws<Vec<u8>> {
    let mut container: Container = readings::decode(output)?;
    container.video.iter_mut().take(1).for_each(|track| track.playback.codec.read_frame_header(frame));
    Ok(readings::encode(&container))
}

/// A track's index among FFmpeg's streams.
#[wasm_bindgen(js_name = probedStream)]
pub fn probed_stream(probe: &Ts<Probe>, track_id: u32) -> Throws<Option<usize>> {
    Ok(from_js(probe)?.tracks().find(|(id, _)| *id == track_id).map(|(_, stream)| stream.index))
}

#[wasm_bindgen(js_name = drawingColours)]
pub fn drawing_colours(picture: &Ts<ProbedPicture>) -> Throws<Ts<ColourTags>> {
    let picture = from_js(picture)?;
    to_js(&picture.colour_tags().completed(picture.width as usize, picture.height as usize))
}
