import { type ActionIconProps, Menu, Text } from "@mantine/core";
import { IconButton } from "../ui/IconButton";
import { type Command, isAvailable, keyLabel } from "./commands";

export function CommandButton({ command, ...props }: ActionIconProps & { command: Command }) {
  const { label, icon, keys, run } = command;
  const tooltip = keys?.[0] && `${label} (${keyLabel(keys[0])})`;
  return <IconButton {...{ label, icon, tooltip }} onClick={run} {...props} />;
}

/** Those of the commands that the selection allows, as items of a menu. */
export function CommandItems({ commands }: { commands: Command[] }) {
  return commands.filter(isAvailable).map(({ label, icon: Glyph, keys, run }) => (
    <Menu.Item
      key={label}
      leftSection={<Glyph size={15} />}
      rightSection={
        <Text span size="xs" c="dimmed" aria-hidden>
          {keyLabel(keys?.[0])}
        </Text>
      }
      onClick={() => run()}
    >
      {label}
    </Menu.Item>
  ));
}
