/** From playground/ui/files.py and playground/ui/assignment.py. */

export interface MadeFile {
  /** Differs for each press, so that a file is saved once however often it is rendered. */
  id: string;
  name: string;
  type: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export type Answer = MadeFile | null;
