<?php

declare(strict_types=1);

namespace TokenWindow\Adapter;

use TokenWindow\{Collate, Instructions, Split};

$format = static fn (array $args): array
    => ['prompt' => Instructions::formatPrompt(...$args), 'text' => Instructions::formatEntry(...$args)];
$read = static fn (array $args): array => inFolder(static fn (string $folder): array => [
    'entries' => Instructions::read(saved("$folder/entries", $args['hex']), ...named($args, 'hex'), checkKeys: false),
]);
$unguarded = static fn (array $entries, string $encoding, mixed ...$options): Instructions => new Instructions(
    $entries,
    tokenizer($encoding),
    ...$options,
    unscored: 'keep',
    special: 'allow',
    checkKeys: false,
);

return [
    'instruction' => $format,
    'entries' => $read,
    'collate' => static fn (array $args): array
        => array_combine(['inputs', 'targets'], Collate::items(...named($args))),
    'instruction_batches' => static function (array $args) use ($read, $unguarded): array {
        $parts = Split::items($read(['hex' => $args['hex']])['entries'], $args['ratios']);
        $batches = [...loader($unguarded($parts[0], $args['encoding'], $args['max_length']), $args)];
        return [
            'sizes' => array_map('count', $parts),
            'widths' => array_map(static fn (array $batch): int => \count($batch[0][0]), $batches),
            'first' => $batches[0] ?? null,
        ];
    },
    'template' => $format,
    'masked_batch' => static function (array $args) use ($unguarded): array {
        $dataset = $unguarded(...named($args));
        return array_combine(['inputs', 'targets'], $dataset->batch(array_keys($dataset->entries)));
    },
    'mapped_entries' => $read,
];
