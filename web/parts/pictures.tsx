import type { ComponentChild, CSSProperties } from "preact";
import { keyed, update } from "../store";
import type { Box, Face, Size } from "../types";

export function FacePicture({ id }: { id: number }): ComponentChild {
  return <img key={id} class="face" src={keyed(`faces/${id}/picture`)} alt="" draggable={false} />;
}

export function view(face: Face | undefined): void {
  if (face) update({ viewing: { media: face.media, face: face.id } });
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
