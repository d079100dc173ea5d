<?php

declare(strict_types=1);

namespace TokenWindow\Adapter;

use TokenWindow\{Contexts, Models, Text};

return [
    'read' => static fn (array $args): array => inFolder(
        static fn (string $folder): array => [
            'text' => Text::read(saved("$folder/text", $args['hex']), allowNul: true),
        ],
    ),
    'model' => static fn (array $args): array => ['encoding' => Models::encodingName($args['model'])],
    'encode' => static fn (array $args): array => [
        'tokens' => tokenizer($args['encoding'])->encode($args['text'], mode($args['special'])),
    ],
    'decode' => static fn (array $args): array => [
        'hex' => bin2hex(tokenizer($args['encoding'])->decodeBytes($args['tokens'])),
        'text' => tokenizer($args['encoding'])->decode($args['tokens']),
    ],
    'roundtrip' => static fn (array $args): array => [
        'tokens' => tokenizer($args['encoding'])
            ->encode(tokenizer($args['encoding'])->decode($args['tokens']), 'allow'),
    ],
    'contexts' => static fn (array $args): array => [
        'contexts' => Contexts::growing([$args['input'], $args['target']], tokenizer($args['encoding'])),
    ],
];
