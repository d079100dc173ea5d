<?php

declare(strict_types=1);

// The protocol's operations (docs/protocol.md), each a call to the public API. Arguments arrive by name.

namespace TokenWindow;

$tokenizers = [];
$tokenizer = static function (string $encoding) use (&$tokenizers): Tokenizer {
    return $tokenizers[$encoding] ??= new Tokenizer($encoding);
};

// A temporary file lasts as long as its handle, which the adapter drops after each request.
$temporaryFiles = [];
$file = static function (string $hex) use (&$temporaryFiles): string {
    $temporaryFiles[] = $handle = tmpfile();
    fwrite($handle, hex2bin($hex));
    return stream_get_meta_data($handle)['uri'];
};

$columns = static fn (array $pairs): array
    => ['inputs' => array_column($pairs, 0), 'targets' => array_column($pairs, 1)];
$loader = static fn (Dataset $dataset, array $args): Loader
    => new Loader($dataset, $args['batch_size'], $args['seed'] !== null, $args['seed'], $args['drop_last']);

return [
    'read' => static fn (array $args): array => ['text' => Text::read($file($args['hex']))],
    'model' => static fn (array $args): array => ['encoding' => Models::encodingName($args['model'])],
    'encode' => static fn (array $args): array => [
        'tokens' => $tokenizer($args['encoding'])->encode($args['text'], $args['special']),
    ],
    'decode' => static fn (array $args): array => [
        'hex' => bin2hex($tokenizer($args['encoding'])->decodeBytes($args['tokens'])),
        'text' => $tokenizer($args['encoding'])->decode($args['tokens']),
    ],
    'roundtrip' => static fn (array $args): array => [
        'tokens' => $tokenizer($args['encoding'])->encode($tokenizer($args['encoding'])->decode($args['tokens'])),
    ],
    'windows' => static fn (array $args): array
        => $columns([...new Windows($args['tokens'], $args['max_length'], $args['stride'])]),
    'window' => static fn (array $args): array => (static function (int $index) use ($args): array {
        $windows = new Windows($args['tokens'], $args['max_length'], $args['stride']);
        return array_combine(['count', 'input', 'target'], [\count($windows), ...$windows->at($index)]);
    })($args['index']),
    'contexts' => static fn (array $args): array => [
        'contexts' => Contexts::growing([$args['input'], $args['target']], $tokenizer($args['encoding'])),
    ],
    'batches' => static fn (array $args): array => ['batches' => [...new Batches(
        $args['count'],
        $args['batch_size'],
        $args['drop_last'],
        $args['seed'],
        $args['epoch'],
        $args['rank'],
        $args['world_size'],
    )]],
    'pipeline' => static function (array $args) use ($tokenizer, $loader, $columns): array {
        $tokens = $tokenizer($args['encoding'])->encode($args['text']);
        $windows = new Windows($tokens, $args['max_length'], $args['stride']);
        $passes = array_map('iterator_to_array', array_fill(0, $args['epochs'], $loader($windows, $args)));
        return ['token_count' => \count($tokens), 'window_count' => \count($windows)]
            + $columns(array_merge(...$passes));
    },
    'lookup' => static fn (array $args): array => [
        'tokens' => (new Vocabulary($args['vocabulary']))->encode($args['names']),
    ],
    'sequences' => static function (array $args) use ($columns): array {
        $sequences = new Sequences($args['sequences'], new Vocabulary($args['vocabulary']));
        return ['rows' => [...$sequences]] + $columns([...new Loader($sequences, $args['batch_size'])]);
    },
    'mask' => static fn (array $args): array => ['mask' => Sequences::causalMask($args['size'])],
    'join' => static fn (array $args): array => [
        'tokens' => Sequences::joinDocuments($args['documents'], $args['end_of_text']),
    ],
    'split' => static fn (array $args): array => ['parts' => Split::items($args['items'], $args['ratios'])],
    'split_text' => static fn (array $args): array => ['parts' => Split::text($args['text'], $args['ratios'])],
    'draw' => static fn (array $args): array => [
        'sequences' => Split::draw($args['patterns'], $args['count'], $args['seed']),
    ],
    'audit' => static function (array $args): array {
        $audit = new Audit($args['train'], $args['validation'], new Vocabulary($args['vocabulary']));
        return ['problems' => $audit->problems, 'shared' => $audit->shared, 'samples' => $audit->samples];
    },
    'account' => static function (array $args): array {
        $account = new Account(
            $args['token_count'],
            $args['max_length'],
            $args['stride'],
            $args['batch_size'],
            $args['drop_last'],
        );
        return [
            'windows' => $account->windows,
            'batches' => $account->batches,
            'dropped_windows' => $account->droppedWindows,
            'unused_tokens' => $account->unusedTokens,
            'skipped_tokens' => $account->skippedTokens,
            'repeated_tokens' => $account->repeatedTokens,
        ];
    },
    'instruction' => static fn (array $args): array => [
        'prompt' => Instructions::formatPrompt($args['entry']),
        'text' => Instructions::formatEntry($args['entry']),
    ],
    'entries' => static fn (array $args): array => ['entries' => Instructions::read($file($args['hex']))],
    'collate' => static fn (array $args): array => array_combine(
        ['inputs', 'targets'],
        Collate::items($args['items'], $args['pad_id'], $args['ignore_index'], $args['max_length']),
    ),
    'instruction_batches' => static function (array $args) use ($file, $tokenizer, $loader): array {
        $parts = Split::items(Instructions::read($file($args['hex'])), $args['ratios']);
        $batches = [...$loader(new Instructions($parts[0], $tokenizer($args['encoding']), $args['max_length']), $args)];
        return [
            'sizes' => array_map('count', $parts),
            'widths' => array_map(static fn (array $batch): int => \count($batch[0][0]), $batches),
            'first' => $batches[0] ?? null,
        ];
    },
    'pack' => static function (array $args) use ($file, $tokenizer): array {
        $output = Pack::files(array_map($file, $args['files']), $file(''), $tokenizer($args['encoding']))->path;
        unlink("$output.json");
        return ['hex' => bin2hex(file_get_contents($output))];
    },
];
