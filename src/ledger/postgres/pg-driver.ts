// The driver is a bundle of its own, which only a team server loads.
export { Pool, types } from 'pg';
