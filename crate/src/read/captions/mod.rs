//! SRT, WebVTT, and the caption tracks of an MP4.
