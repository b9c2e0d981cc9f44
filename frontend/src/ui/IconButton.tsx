import { ActionIcon, type ActionIconProps, Tooltip } from "@mantine/core";
import type { Icon } from "@tabler/icons-react";

interface Props extends ActionIconProps {
  label: string;
  icon: Icon;
  /** In place of the label, for those who can see what the button stands beside. */
  tooltip?: string;
  onClick: () => unknown;
}

export function IconButton({ label, icon: Glyph, tooltip = label, onClick, size = 28, ...props }: Props) {
  return (
    <Tooltip label={tooltip}>
      <ActionIcon
        aria-label={label}
        size={size}
        onClick={() => onClick()}
        bg={props.disabled ? "none" : undefined}
        {...props}
      >
        <Glyph size="60%" />
      </ActionIcon>
    </Tooltip>
  );
}
