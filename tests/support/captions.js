/** A time as SRT writes it: 00:00:01,500. */
export const srtTime = (seconds) => new Date(Math.round(seconds * 1000)).toISOString().slice(11, 23).replace(".", ",");
