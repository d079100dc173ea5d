<?php

declare(strict_types=1);

namespace TokenWindowBridge;

/** The files to include, and NAME once they are in. */
final class Subject
{
    /** @param array{file: string, name: string, standIns: bool, sources: array, folder: string} $order */
    public function __construct(private readonly array $order)
    {
    }

    /** @return iterable<string> */
    public function files(): iterable
    {
        $folders = array_map(fn (int $up): string => dirname($this->order['file'], $up), range(1, 5));
        $autoloaders = array_map(fn (string $folder): string => "$folder/vendor/autoload.php", $folders);
        yield from array_slice(array_filter($autoloaders, is_file(...)), 0, 1);
        spl_autoload_register(fn (string $class) => self::loadNearby($class, $folders));
        if ($this->order['standIns']) {
            class_alias(StandIn::class, 'Yethee\Tiktoken\EncoderProvider');
        }
        foreach ($this->order['sources'] as $file => $source) {
            $copy = $this->order['folder'] . '/' . md5($file) . '/' . basename($file);
            is_dir(dirname($copy)) || mkdir(dirname($copy));
            file_put_contents($copy, $source);
            yield $copy;
        }
    }

    public function find(): object
    {
        [$name, $method] = preg_split('/::|\./', $this->order['name']) + [1 => null];
        preg_match('/\bnamespace\s+([\w\\\\]+)\s*[;{]/', $this->order['sources'][$this->order['file']], $space);
        $full = str_contains($name, '\\') ? $name : ($space[1] ?? '') . "\\$name";
        return match (true) {
            $name[0] === '$' => $GLOBALS[substr($name, 1)],
            $method !== null => $full::$method(...),
            function_exists($full) => $full(...),
            default => new \ReflectionClass($full),
        };
    }

    /**
     * For a project whose `composer install` has not been run.
     *
     * @param list<string> $folders
     */
    private static function loadNearby(string $class, array $folders): void
    {
        for ($parts = explode('\\', $class); $parts; array_shift($parts)) {
            foreach ($folders as $folder) {
                if (is_file($file = $folder . '/' . implode('/', $parts) . '.php')) {
                    require_once $file;
                    return;
                }
            }
        }
    }
}
