import type { ComponentChild, CSSProperties } from "preact";
import { openViewer } from "../navigation";
import { keyed, type Shown } from "../store";
import type { Box, Face, Size } from "../types";

export function FacePicture({ id }: { id: number }): ComponentChild {
  return <img key={id} class="face" src={keyed(`faces/${id}/picture`)} alt="" draggable={false} />;
}

// With `among`, the viewer can go on to the photos of those faces.
export function view(face: Face | undefined, among?: Face[]): void {
  const shown = (one: Face | undefined): Shown | undefined =>
    one && { media: one.media, face: one.id };
  const first = shown(face);
  const index = among?.findIndex(({ id }) => id === face?.id) ?? 0;
  if (first)
    openViewer(first, among && { index, count: among.length, at: (other) => shown(among[other]) });
}

// Lays an element over `box` of a picture, at whatever size that is shown.
export function placed([x, y, width, height]: Box, [across, down]: Size): CSSProperties {
  const share = (part: number, whole: number): string => `${(100 * part) / whole}%`;
  return {
    left: share(x, across),
    top: share(y, down),
    width: share(width, across),
    height: share(height, down),
  };
}

// As large as its room and the screen's height allow.
export function fitted([width, height]: Size, screenShare: number): CSSProperties {
  return {
    aspectRatio: `${width} / ${height}`,
    width: `min(100%, ${(screenShare * width) / height}vh)`,
  };
}
