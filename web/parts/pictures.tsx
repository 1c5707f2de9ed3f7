import type { ComponentChild, CSSProperties } from "preact";
import { useState } from "preact/hooks";
import { openViewer } from "../navigation";
import { keyed, type Shown } from "../store";
import type { Box, Face, Size } from "../types";

export function FacePicture({ id }: { id: number }): ComponentChild {
  return <img key={id} class="face" src={keyed(`faces/${id}/picture`)} alt="" draggable={false} />;
}

// A photo or a video's frame, or a note in its place if the file cannot be read.
export function MediaPicture(props: {
  class: string;
  id: number;
  size: number;
  time?: number;
}): ComponentChild {
  const source = keyed(`media/${props.id}/picture`, { size: props.size, time: props.time ?? 0 });
  const [failed, setFailed] = useState<string>();
  if (failed === source) return <span class={`${props.class} missing`}>File out of reach</span>;
  return (
    <img
      key={source}
      class={props.class}
      loading="lazy"
      src={source}
      alt=""
      onError={() => setFailed(source)}
    />
  );
}

// With `among`, the viewer can go on to the photos of those faces.
export function view(face: Face | undefined, among?: Face[]): void {
  if (!face) return;
  const shown = ({ media, id }: Face): Shown => ({ media, face: id });
  openViewer(
    shown(face),
    among && { list: among.map(shown), index: among.findIndex(({ id }) => id === face.id) },
  );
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
