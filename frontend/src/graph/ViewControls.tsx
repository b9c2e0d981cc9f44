import { IconFocusCentered, IconMap, IconZoomIn, IconZoomOut } from "@tabler/icons-react";
import { Background, MiniMap, Panel, useReactFlow, useViewportStore } from "@xyflow/react";
import { memo, useEffect, useState } from "react";
import { IconButton } from "../ui/IconButton";
import { useView } from "./view";

const minimapClass = (node: { type?: string }) => `minimap-${node.type}`;

/** The background, the buttons that move the view, and the minimap. A drag does not draw them again. */
export const ViewControls = memo(function ViewControls({ startWithMinimap }: { startWithMinimap: boolean }) {
  const [minimap, setMinimap] = useState(startWithMinimap);
  const flow = useReactFlow();
  const view = useView();
  const ready = useViewportStore((viewport) => viewport.width > 0) && flow.viewportInitialized;
  useEffect(() => {
    if (ready) view.open();
  }, [ready, view]);

  const buttons = [
    { label: "Zoom in", icon: IconZoomIn, onClick: () => flow.zoomIn() },
    { label: "Zoom out", icon: IconZoomOut, onClick: () => flow.zoomOut() },
    { label: "Fit to the window", icon: IconFocusCentered, onClick: view.fit },
    {
      label: minimap ? "Hide the minimap" : "Show the minimap",
      icon: IconMap,
      onClick: () => setMinimap(!minimap),
    },
  ];
  return (
    <>
      <Background gap={16} />
      {minimap && (
        <MiniMap
          pannable
          zoomable
          ariaLabel="Minimap"
          style={{ width: 132, height: 112 }}
          nodeClassName={minimapClass}
        />
      )}
      <Panel position="bottom-left" className="canvas-tools">
        {buttons.map((button) => (
          <IconButton key={button.label} size={26} {...button} />
        ))}
      </Panel>
    </>
  );
});
