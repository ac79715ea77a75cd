CREATE TABLE `chats` (
	`key` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`stamp` text NOT NULL,
	`shards` integer NOT NULL,
	`title` text NOT NULL,
	`foldedTitle` text NOT NULL,
	`updatedAt` integer NOT NULL,
	`workspaceUri` text NOT NULL,
	`workspaceName` text NOT NULL,
	`damaged` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `chats_id_unique` ON `chats` (`id`);--> statement-breakpoint
CREATE INDEX `chats_by_time` ON `chats` (`updatedAt`);--> statement-breakpoint
CREATE INDEX `chats_by_workspace` ON `chats` (`workspaceUri`,`updatedAt`);--> statement-breakpoint
CREATE TABLE `heads` (
	`chat` integer PRIMARY KEY NOT NULL,
	`page` text NOT NULL,
	FOREIGN KEY (`chat`) REFERENCES `chats`(`key`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `texts` (
	`chat` integer NOT NULL,
	`position` integer NOT NULL,
	`folded` text NOT NULL,
	PRIMARY KEY(`chat`, `position`),
	FOREIGN KEY (`chat`) REFERENCES `chats`(`key`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `turns` (
	`chat` integer NOT NULL,
	`position` integer NOT NULL,
	`digest` text NOT NULL,
	`id` text NOT NULL,
	`spoken` text NOT NULL,
	`json` text NOT NULL,
	PRIMARY KEY(`chat`, `position`),
	FOREIGN KEY (`chat`) REFERENCES `chats`(`key`) ON UPDATE no action ON DELETE cascade
);
