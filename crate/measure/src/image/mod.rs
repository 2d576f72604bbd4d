//! Still and animated images, walked frame by frame.
