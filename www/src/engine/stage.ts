/** What a stage is given. `crate/stages` says when each is needed, and with what parameters. */
export interface StageContext<Params = unknown> {
  file: File;
  params: Params;
  /** Files by their asset's index. Only two stages get more than their own: reference images, and copies by SHA-256. */
  files: Record<number | string, File | undefined>;
  /** Values that must stay out of the core and its reports, such as the judge's key. */
  secrets: Readonly<Record<string, string>>;
  /** Whether the stage has already crashed on this file, in another worker. */
  isRetry: boolean;
  /** Reports the share done, from 0 to 1, and what is going on where that is not plain. Cheap to call often. */
  progress(share: number, activity?: string): void;
  /** Offers the output so far. Cheap to call often: `snapshot` is only run now and then. */
  partial(snapshot: () => Uint8Array): void;
  /** What an earlier stage of this asset left, if it could be kept. */
  handedOn?: Blob;
  /** The file's digest, if that has just been worked out. */
  sha256?: string;
  /** Leaves this for the asset's later stages, in place of what was left before. */
  handOn(blob: Blob | undefined): Promise<void>;
  /** Draws HTML as at most `sheets` pictures, which a worker cannot do itself. None, if it cannot be drawn. */
  renderHtml(html: string, sheets: number): Promise<Blob[]>;
}

/** Gives the stage's encoded output, or throws a `StageFault`. A stage is cancelled by ending its worker. */
export type Stage = (context: StageContext<never>) => Promise<Uint8Array>;
