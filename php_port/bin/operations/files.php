<?php

declare(strict_types=1);

namespace TokenWindow\Adapter;

use TokenWindow\{Encoding, Pack, Split, TokenFile, Tokenizer, Windows};
use TokenWindow\Internal\{Ranks, Tables};

$pack = static fn (array $args): array => inFolder(static function (string $folder) use ($args): array {
    $paths = [];
    foreach ($args['files'] as $index => $hex) {
        $paths[] = saved("$folder/$index.txt", $hex);
    }
    $options = ['special' => mode($args['special']), 'asText' => true] + named($args, 'files', 'encoding');
    Pack::files($paths, "$folder/out", tokenizer($args['encoding']), ...$options);
    return ['hex' => bin2hex(file_get_contents("$folder/out")), 'sidecar' => file_get_contents("$folder/out.json")];
});
$open = static function (string $folder, array $args): TokenFile {
    if ($args['sidecar'] !== null) {
        saved("$folder/tokens.json", $args['sidecar']);
    }
    return new TokenFile(saved("$folder/tokens", $args['hex']), $args['width'], specOnly: true);
};
$vocabulary = static function (string $folder, array $args): string {
    Encoding::load($args['encoding']); // refuses an unknown name
    $rows = Tables::get('encodings');
    $original = Ranks::find($rows[$rows[$args['encoding']]['same_as'] ?? $args['encoding']]);
    if ($args['keep'] === null && $args['hex'] === '') {
        return $original; // a sound copy would stay in the library's cache for good
    }
    [$kept, $patch] = [substr(file_get_contents($original), 0, $args['keep']), hex2bin($args['hex'])];
    file_put_contents("$folder/ranks", substr_replace($kept, $patch, $args['offset'], \strlen($patch)));
    return "$folder/ranks";
};

return [
    'pack' => static fn (array $args): array => ['hex' => $pack($args + ['special' => 'allow'])['hex']],
    'pack_documents' => $pack,
    'token_file' => static fn (array $args): array => inFolder(
        static function (string $folder) use ($args, $open): array {
            $file = $open($folder, $args);
            return array_diff_key(fields($file), ['path' => null]) + ['tokens' => $file->slice(0, \count($file))];
        },
    ),
    'token_file_parts' => static fn (array $args): array => inFolder(
        static function (string $folder) use ($args, $open): array {
            $parts = Split::items($open($folder, $args), $args['ratios']);
            $cut = static fn (TokenFile $part): Windows => new Windows($part, $args['max_length'], $args['stride']);
            $datasets = array_map($cut, $parts);
            return [
                'sizes' => array_map('count', $parts),
                'first' => array_map(static fn (Windows $rows): array => $rows->at(0), $datasets),
                'last' => array_map(static fn (Windows $rows): array => $rows->at(\count($rows) - 1), $datasets),
            ];
        },
    ),
    'vocabulary_file' => static fn (array $args): array => inFolder(static fn (string $folder): array => [
        'tokens' => (new Tokenizer($args['encoding'], $vocabulary($folder, $args)))->encode($args['text'], 'allow'),
    ]),
];
